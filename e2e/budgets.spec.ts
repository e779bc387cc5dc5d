import { expect, Hold, test } from '../src/testing/index.ts';
import { byTestId } from './bench/harness/paint.ts';
import { scriptsToLoad } from './bench/harness/scripts.ts';
import { chunksOf, END_OF_ANSWER, LAST_WORD, Workload } from './bench/workload.ts';

const history = (length) => new Workload(1).history(length);
const total = (requests) => requests.reduce((sum, { bytes }) => sum + bytes, 0);

test('the queue paints with at most 113 kB of script', async ({ app, mock, context }) => {
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  const size = await scriptsToLoad(await context.newPage(), app.url, { selector: byTestId('approval-row') });
  expect(size).toBeLessThanOrEqual(113);
});

test('a conversation paints with at most 151 kB of script', async ({ app, mock, context }) => {
  const { id } = mock.seed.conversation({ messages: history(100) });
  const sight = { selector: byTestId('message'), text: LAST_WORD };
  expect(await scriptsToLoad(await context.newPage(), `${app.url}#/chat/${id}`, sight)).toBeLessThanOrEqual(151);
});

test('the queue opens with a handful of requests, however much is waiting', async ({ app, mock }) => {
  await app.page.goto('about:blank');
  mock.seed.conversations(Array(200).fill({ agent: 'shift-planner', plan: true, messages: history(2) }));
  mock.inspect.reset();
  await app.goto();
  await expect(app.approveButton).toBeVisible();
  expect(mock.inspect.statements().length).toBeLessThanOrEqual(20);
  expect(await app.approvalRows.count()).toBeLessThan(60);
});

test('opening a long conversation and taking a turn reads one page', async ({ app, mock }) => {
  const [short, long] = [100, 3000].map((length) => mock.seed.conversation({ messages: history(length) }));
  const bytes = [];
  for (const { id } of [short, long]) {
    await app.page.goto('about:blank');
    mock.inspect.reset();
    await app.openChat(id);
    await expect(app.messages.last()).toContainText(LAST_WORD);
    expect(await app.messages.count()).toBeLessThan(30);
    await app.send('One more');
    await expect(app.replies.last()).toHaveText('One more');
    await app.expectIdle();
    expect(mock.inspect.statements().filter(({ name }) => name === 'history')).toHaveLength(1);
    bytes.push(total(mock.inspect.statements()));
  }
  expect(bytes[1]).toBeLessThan(bytes[0] * 1.5);
});

test('streaming text changes only its own message, and its end rebuilds nothing', async ({ app, mock, page }) => {
  const [start, end] = [new Hold(), new Hold()];
  // The opening fills the screen, so that no earlier row leaves the virtual list while we watch.
  const opening = `${'Opening line\n\n'.repeat(60)}Ready\n\n`;
  const text = [opening, start, ...chunksOf(new Workload(1).answer(), 500), end];
  mock.script('echo', [{ text, durationMs: 1000 }]);
  await app.openChat(mock.seed.conversation({ messages: history(100) }).id);
  await app.send('Go');
  const live = app.messages.and(page.locator('[data-state=live]'));
  await expect(live.getByText('Ready')).toBeInViewport();
  await expect(app.messages.and(page.locator('[data-state=sending]'))).toHaveCount(0);

  const seen = await live.evaluateHandle((message) => {
    const changes = { inside: 0, outside: [], paragraph: message.querySelector('p') };
    new MutationObserver((records) => {
      for (const { target } of records) {
        if (message.contains(target)) changes.inside++;
        else changes.outside.push(target.textContent.slice(0, 80));
      }
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return changes;
  });
  start.release();
  await expect(live).toContainText(END_OF_ANSWER);
  expect(await seen.evaluate(({ outside }) => outside)).toEqual([]);
  expect(await seen.evaluate(({ inside }) => inside)).toBeGreaterThan(0);

  end.release();
  await app.expectIdle();
  expect(await seen.evaluate(({ paragraph }) => paragraph.isConnected)).toBe(true);
});
