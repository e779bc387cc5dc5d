import { statements } from '../../src/raisin/statements.ts';
import { ConsolePage, DEMO_ACCOUNT, expect, Hold, launchOptions, test } from '../../src/testing/index.ts';
import { button, decisionsApplied, expectLive, openPlan, openSeededChat, returnToTab, watchFor } from './support.ts';

const HOST = 'console.test';
const { args, ...launch } = launchOptions();
test.use({ launchOptions: { ...launch, args: [...args, `--host-resolver-rules=MAP ${HOST} 127.0.0.1`] } });
// Most of these drive several tabs.
test.slow();

/** A chat, an approval, and one token refresh between two tabs. */
async function expectItWorks(app, other, mock) {
  await app.startChat('echo', 'Hello there');
  await expect(app.replies).toHaveText(['Hello there']);
  const id = await openPlan(app, mock);
  await expect(other.approvalRows).toHaveCount(1);
  mock.faults.expireTokens();
  await Promise.all([app, other].map((tab) => returnToTab(tab.page)));
  await app.approve();
  await app.expectPlan('completed');
  await expect(other.page.getByText('All clear')).toBeVisible();
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
  expect(mock.inspect.refreshCount()).toBe(1);
}

async function writeFromAnotherDevice(request, mock, chats) {
  const { access_token } = await (await request.post('/auth/demo/login', { data: DEMO_ACCOUNT })).json();
  const user = mock.inspect.user();
  for (const { id } of chats) {
    const message = {
      role: 'user',
      message_type: 'chat',
      status: 'pending',
      conversation_id: id,
      sender_id: user.id,
      recipient_id: 'agent:echo',
      body: { content: 'Go' },
    };
    const data = { sql: statements.insertMessage, params: [`${user.home}/outbox/msg-${id}`, message] };
    await expect(
      await request.post('/api/sql/demo', { data, headers: { Authorization: `Bearer ${access_token}` } }),
    ).toBeOK();
  }
}

test('seven tabs, each on a running turn among 20, all load and can approve', async ({
  app,
  mock,
  openTab,
  request,
}) => {
  const chats = mock.seed.conversations(Array(20).fill({}));
  const hold = new Hold();
  mock.script('echo', Array(20).fill({ text: ['Started', hold, ' and done.'] }));
  await writeFromAnotherDevice(request, mock, chats);
  await app.openChat(chats[6].id);
  const tabs = [app];
  for (const { id } of chats.slice(0, 6)) tabs.push(await openTab(`/chat/${id}`));
  for (const tab of tabs) await expect(tab.chat).toContainText('Working');
  await expect.poll(() => mock.inspect.openStreams()).toBeLessThan(6);

  for (const tab of tabs) {
    const chatId = await tab.conversationId();
    const id = await openPlan(tab, mock);
    await tab.approve();
    await tab.expectPlan('completed');
    expect(decisionsApplied(mock, id)).toEqual(['approve']);
    await tab.openChat(chatId);
  }
  hold.release();
  for (const tab of tabs) await expect(tab.replies).toHaveText(['Started and done.']);
});

test.describe('over plain http from another host name', () => {
  test.use({
    mockOptions: { allowedHosts: [HOST], config: { users: [DEMO_ACCOUNT] } },
    consoleUrl: ({ mock }, use) => use(`http://${HOST}:${new URL(mock.url).port}/`),
  });

  test('it works without a secure context', async ({ app, mock, openTab, page }) => {
    expect(await page.evaluate(() => [isSecureContext, 'randomUUID' in crypto, 'locks' in navigator])).toEqual([
      false,
      false,
      false,
    ]);
    await expectItWorks(app, await openTab(), mock);
  });
});

test('it works with storage blocked', async ({ context, consoleUrl, mock }) => {
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied for this document.', 'SecurityError');
    };
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) Object.defineProperty(window, name, { get });
  });
  const [app, other] = [
    new ConsolePage(await context.newPage(), consoleUrl),
    new ConsolePage(await context.newPage(), consoleUrl),
  ];
  for (const tab of [app, other]) {
    await tab.goto();
    await expect(button(tab, 'Sign in')).toBeVisible();
  }
  await app.signIn(DEMO_ACCOUNT);
  await expectItWorks(app, other, mock);
});

test('it works when storage fills up', async ({ app, mock, openTab, page }) => {
  const other = await openTab();
  await expectLive(other);
  await page.evaluate(() => {
    let filler = '';
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem('filler', filler + 'x'.repeat(size));
        filler += 'x'.repeat(size);
      } catch {
        // Too much; the next size is half of it.
      }
    }
  });
  await expect(page.evaluate(() => localStorage.setItem('one', 'more'))).rejects.toThrow(/quota/i);
  const id = await openSeededChat(app, mock);
  await app.composer.fill('A draft');
  await expectItWorks(app, other, mock);
  await app.openChat(id);
  await expect(app.composer).toHaveValue('A draft');
});

test('it works by polling where the WebSocket cannot connect', async ({ app, mock, page }) => {
  mock.faults.add({ kind: 'refuse-socket' });
  mock.faults.cutSockets();
  await expect(page.getByTestId('connection')).toHaveText('Polling');
  const { id } = mock.seed.conversation({ agent: 'shift-planner', plan: true });
  await app.approvalRows.click();
  await app.approve();
  await expect(page.getByText('All clear')).toBeVisible();
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
});

test('a page first opened while the server is down comes once it is back', async ({ app, mock, page }) => {
  await expectLive(app);
  await mock.crash();
  await app.goto('/test/echo');
  await expect(page.getByRole('main')).toContainText('could not be loaded');
  await mock.restart();
  await app.send('Back again');
  await expect(app.replies).toHaveText(['Back again']);
});

test('a script that fails to load at first leaves the queue alone, and the page goes live later', async ({
  app,
  mock,
  page,
}) => {
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  await page.route(/node-socket|header-extras/, (route) => route.abort());
  await page.reload();
  await expect(page.getByRole('banner')).toContainText('could not be loaded');
  await expect(app.approvalRows).toHaveCount(1);
  await page.unrouteAll();
  await expectLive(app);
  await expect(button(app, 'Account and settings')).toBeVisible();
});

for (const hours of [-3, 3]) {
  test(`it works on a computer whose clock is off by ${hours} hours`, async ({ page, consoleUrl, mock }) => {
    await page.clock.install({ time: Date.now() + hours * 3600_000 });
    const app = new ConsolePage(page, consoleUrl);
    await app.goto();
    await app.signIn(DEMO_ACCOUNT);
    const seen = await watchFor(page, { words: ['No activity', 'Not confirmed'] });
    const id = await openPlan(app, mock, 'release-manager');
    await app.approve();
    await app.continue();
    await expect(app.tasksWithStatus('completed')).toHaveCount(2);
    await expect(app.continueButton).toBeVisible();
    expect([await seen(), mock.inspect.toolRuns(id).length, mock.inspect.refreshCount()]).toEqual([[], 2, 0]);
  });
}
