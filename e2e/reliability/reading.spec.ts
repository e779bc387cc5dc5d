import { expect, Hold, test } from '../../src/testing/index.ts';
import { button, openSeededChat, storedTexts } from './support.ts';

const MARKDOWN = `# Stock report

Some **bold *and nested* text**, \`a | b\`, 2 * 3 < 7 &amp; a [reference][docs]. 👩‍👩‍👧 日本語

1. First

2. Second, in a loose list
   - nested ~~gone~~

| Item | Count |
|:--|--:|
| Crates \\| boxes | 40 |

> A quote
continued lazily

\`\`\`
one

two
\`\`\`

Underlined
---

[docs]: https://example.com/docs
`;

const paragraphs = (label, count) => Array.from({ length: count }, (_, index) => `${label} ${index}\n\n`).join('');
const timeline = (app) => app.page.getByTestId('timeline');
const distanceToEnd = (app) => timeline(app).evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);

/** Picks the line in the middle of the view once scrolling has come to rest. The result gives how far it has strayed, in any frame. */
async function readALine(app) {
  const line = await timeline(app).evaluateHandle(async (list) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (let still = 0, top = -1; still < 10; await frame())
      [still, top] = [list.scrollTop === top ? still + 1 : 0, list.scrollTop];
    const middle = list.getBoundingClientRect().top + list.clientHeight / 2;
    const { textContent } = [...list.querySelectorAll('p')].find((p) => p.getBoundingClientRect().top > middle);
    const topOfLine = () =>
      [...list.querySelectorAll('p')].find((p) => p.textContent === textContent)?.getBoundingClientRect().top ??
      Infinity;
    const start = topOfLine();
    const line = { strayed: 0, frame };
    (async () => {
      for (;;) {
        await frame();
        line.strayed = Math.max(line.strayed, Math.abs(topOfLine() - start));
      }
    })();
    return line;
  });
  return () =>
    line.evaluate((line) =>
      line
        .frame()
        .then(line.frame)
        .then(() => line.strayed),
    );
}

test('scrolling up while text streams keeps the line in place, and offers "Jump to latest"', async ({
  app,
  mock,
  page,
}) => {
  await openSeededChat(app, mock);
  const hold = new Hold();
  const [during, rest] = ['Meanwhile', 'Later'].map((label) => paragraphs(label, 40).split(/(?<=\n\n)/));
  mock.script('echo', [{ text: [paragraphs('Early', 60), ...during, hold, ...rest], durationMs: 4000 }]);
  await app.send('Go');
  await timeline(app).hover();
  await expect(app.replies.last()).toContainText('Meanwhile');
  await page.mouse.wheel(0, -700);
  await expect(button(app, 'Jump to latest')).toBeVisible();
  const strayed = await readALine(app);
  hold.release();
  await expect(app.replies.last()).toContainText('Later 39');
  await app.expectIdle();
  expect(await strayed()).toBeLessThanOrEqual(1);
  await button(app, 'Jump to latest').click();
  await expect(page.getByText('Later 39').first()).toBeInViewport();
  await expect.poll(() => distanceToEnd(app)).toBeLessThanOrEqual(1);
});

test('loading an older page keeps the line in place', async ({ app, mock, page }) => {
  const messages = Array.from({ length: 200 }, (_, index) =>
    index % 2
      ? { role: 'assistant', text: paragraphs(`Answer ${index} part`, 1 + ((199 - index) % 3)) }
      : { role: 'user', text: `Question ${index}` },
  );
  await openSeededChat(app, mock, { messages });
  const older = mock.faults.add({ kind: 'delay-reply', request: 'history' });
  await timeline(app).hover();
  await expect(async () => {
    await page.mouse.wheel(0, -1500);
    await expect(page.getByText('Loading earlier messages')).toBeAttached({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await expect(button(app, 'Jump to latest')).toBeVisible();
  const strayed = await readALine(app);
  const height = () => timeline(app).evaluate((list) => list.scrollHeight);
  const before = await height();
  older.end();
  await expect.poll(height).toBeGreaterThan(before * 1.5);
  expect(await strayed()).toBeLessThanOrEqual(1);
});

test('Markdown in any chunking ends as a one-shot render does, before and after it is stored', async ({
  app,
  mock,
}) => {
  await openSeededChat(app, mock);
  const { id: oneShot } = mock.seed.conversation({ messages: [{ role: 'assistant', text: MARKDOWN }] });
  await app.openChat(oneShot);
  await expect(app.replies.getByRole('link', { name: 'reference' })).toBeVisible();
  const expected = await app.replies.innerHTML();

  // Splitting by UTF-16 unit also cuts emoji in half.
  for (const chunks of [MARKDOWN.split(''), MARKDOWN.match(/.{1,7}/gs), MARKDOWN.split(/(?<=\n)/)]) {
    const id = await openSeededChat(app, mock);
    // Without the closing event's own copy of the text, what shows is made of the chunks alone.
    mock.faults.add({ kind: 'drop-event', eventType: 'done' });
    mock.faults.add({ kind: 'delay-delivery', messageType: 'chat' });
    mock.script('echo', [{ text: chunks, durationMs: 800 }]);
    await app.send('Go');
    await expect(app.messages.last()).toHaveAttribute('data-state', 'live');
    await expect.poll(() => app.replies.last().innerHTML()).toBe(expected);
    mock.faults.clear();
    await app.expectIdle();
    expect(await app.replies.last().innerHTML()).toBe(expected);
    expect(storedTexts(mock, id, 'assistant')).toEqual(['Hi', MARKDOWN]);
  }
});

test('a row that grows above the view keeps the line in place', async ({ app, mock, page }) => {
  await openSeededChat(app, mock);
  const hold = new Hold();
  mock.script('echo', [{ thought: paragraphs('Thinking', 10), text: [paragraphs('Line', 120), hold, 'End'] }]);
  await app.send('Go');
  await expect(page.getByText('Line 119')).toBeInViewport();
  await timeline(app).hover();
  await page.mouse.wheel(0, -700);
  await expect(button(app, 'Jump to latest')).toBeVisible();
  const strayed = await readALine(app);
  await button(app, 'Reasoning').dispatchEvent('click');
  await expect(page.getByText('Thinking 9')).toBeAttached();
  expect(await strayed()).toBeLessThanOrEqual(1);
  hold.release();
  await app.expectIdle();
});
