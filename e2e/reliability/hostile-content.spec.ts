import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, ConsolePage, DEMO_ACCOUNT, expect } from '../../src/testing/index.ts';
import { startStaticHost } from '../contract/support/static-host.ts';
import { openPlan, openSeededChat } from './support.ts';

const test = base.extend({
  /** A loopback server that stands for the outside, and lists whatever reaches it. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async outside({}, use) {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.url);
      response.end();
    });
    server.on('upgrade', (request, socket) => {
      requests.push(request.url);
      socket.destroy();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const host = `127.0.0.1:${server.address().port}`;
    await use({ host, url: `http://${host}`, requests });
    server.close();
    server.closeAllConnections();
  },
});

const hostileText = (url) =>
  [
    '<script>window.ran = true</script>',
    `<img src="${url}/html-image" onerror="window.ran = true">`,
    `<iframe src="${url}/frame"></iframe><link rel="stylesheet" href="${url}/style">`,
    '[Press me](javascript:window.ran=true) [or me](JaVaScRiPt&#58;window.ran=true) <javascript:window.ran=true>',
    `![Chart](${url}/markdown-image?secret=1)`,
    `[https://bank.example](${url}/link)`,
  ].join('\n\n');

async function showToolCall(app, mock, text, call) {
  mock.script('echo', [{ toolCalls: [{ name: 'lookup', ...call }] }, { text }]);
  await app.send('Go');
  await expect(app.toolCalls).toHaveAttribute('data-status', 'completed');
  await expect(app.replies).toHaveCount(2);
  await app.expectIdle();
  await app.toolCalls.getByRole('button').click();
}

test.describe('with the policy switched off, so that the renderer stands alone', () => {
  test.use({ bypassCSP: true, viewport: { width: 1280, height: 2000 } });

  test('HTML, script links and images in text, tools and plans stay text', async ({ app, mock, page, outside }) => {
    const text = hostileText(outside.url);
    const expectInert = async (part) => {
      await expect(part).toContainText('<script>window.ran = true</script>');
      await expect(page.getByRole('main').locator('script, img, iframe, link, a[href*="script:" i]')).toHaveCount(0);
    };
    await openSeededChat(app, mock, { title: text });
    await showToolCall(app, mock, text, { arguments: { text }, outcome: { result: { text } } });
    await expectInert(app.replies.last());
    await expectInert(app.toolCalls);
    await expect(app.replies.last().getByRole('link')).toHaveText(['Image: Chart', 'https://bank.example']);
    await expect(app.replies.last()).toContainText(`https://bank.example (${outside.host})`);

    await openPlan(app, mock, 'shift-planner', {
      title: text,
      description: text,
      reasoning: text,
      tasks: [{ title: text, description: text }],
    });
    await expectInert(app.plan);
    await app.goto('/approvals');
    await expectInert(app.approvalRows);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    // A request that is meant shows that the listener would have heard the others.
    await page.evaluate((url) => fetch(url, { mode: 'no-cors' }).then(() => undefined), `${outside.url}/meant`);
    expect(outside.requests).toEqual(['/meant']);
  });
});

async function expectPolicyHolds(page, outside) {
  await page.evaluate((url) => {
    window.blocked = new Set();
    document.addEventListener('securitypolicyviolation', (event) => window.blocked.add(event.effectiveDirective));
    const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
    add('script', { textContent: 'window.ran = true' });
    add('script', { src: `${url}/script` });
    add('img', { src: `${url}/image` });
    add('iframe', { src: `${url}/frame` });
    add('link', { rel: 'stylesheet', href: `${url}/style` });
    const socket = new WebSocket(`${url.replace('http', 'ws')}/socket`);
    return Promise.allSettled([
      fetch(`${url}/fetch`),
      new Promise((resolve) => socket.addEventListener('error', resolve)),
    ]).then(() => undefined);
  }, outside.url);
  await expect
    .poll(() => page.evaluate(() => [...window.blocked].sort()))
    .toEqual(['connect-src', 'frame-src', 'img-src', 'script-src-elem', 'style-src-elem']);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(outside.requests).toEqual([]);
}

test('the policy blocks scripts and requests that got past the renderer', async ({ app, outside }) => {
  await expectPolicyHolds(app.page, outside);
});

const staticTest = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async staticHost({}, use) {
    const host = await startStaticHost();
    await use(host);
    await host.close();
  },
  mockOptions: ({ staticHost }, use) => use({ allowedOrigins: [staticHost.origin] }),
});

staticTest(
  'on a static host the policy allows the server in config.json and nothing else',
  async ({ page, mock, staticHost, outside }) => {
    const app = new ConsolePage(page, staticHost.publish({ server: mock.url, repository: mock.repository }));
    await app.goto();
    await app.signIn(DEMO_ACCOUNT);
    await openSeededChat(app, mock);
    await expectPolicyHolds(page, outside);
  },
);

test('characters that hide or reorder text show as marks, and ordinary scripts are unharmed', async ({ app, mock }) => {
  const hidden = 'Delete re\u200bport\u202efdp.exe\u2066\u{e0041}';
  const marked = 'Delete re⟨U+200B⟩port⟨U+202E⟩fdp.exe⟨U+2066⟩⟨U+E0041⟩';
  const ordinary = ['مرحبا بالعالم', 'שָׁלוֹם עולם', 'می\u200cخواهم', '👩\u200d👩\u200d👧 ❤\ufe0f 1\ufe0f\u20e3'];
  const expectShown = async (part, marks) => {
    for (const text of [marked, ...ordinary]) await expect.poll(() => part.textContent()).toContain(text);
    await expect(part.locator('mark')).toHaveCount(marks);
  };
  await openSeededChat(app, mock);
  await showToolCall(app, mock, 'Done.', { arguments: { hidden, ordinary }, outcome: { result: 'ok' } });
  await expectShown(app.toolCalls, 3);
  await openPlan(app, mock, 'shift-planner', {
    title: hidden,
    tasks: [{ title: hidden, description: hidden }, ...ordinary.map((title) => ({ title }))],
  });
  await expectShown(app.plan, 9);
  await app.goto('/approvals');
  await expect(app.approvalRows).toContainText(marked);
});
