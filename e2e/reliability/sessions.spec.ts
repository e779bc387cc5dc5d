import { DEMO_ACCOUNT, expect, TEAMMATE_ACCOUNT, test } from '../../src/testing/index.ts';
import {
  alert,
  browserStorage,
  button,
  expectLive,
  openPlan,
  openSeededChat,
  returnToTab,
  startAnswer,
  storedTexts,
  watchFor,
} from './support.ts';

const SECRET = 'Falcon';
const secretPlan = { title: `${SECRET} launch`, tasks: [{ title: `Brief the ${SECRET} team` }] };
const signInForm = (app) => app.page.getByRole('textbox', { name: 'Email' });

async function signOut(app, { hasDrafts = false } = {}) {
  await button(app, 'Account and settings').click();
  await button(app, 'Sign out').click();
  if (hasDrafts) await button(app, 'Delete drafts and sign out').click();
  await expect(signInForm(app)).toBeVisible();
}

async function expectNoTrace(tab, id) {
  await expect(tab.page.getByText('All clear')).toBeVisible();
  expect(await tab.page.title()).toBe('Countersign');
  expect(tab.page.url()).not.toContain(id);
  await tab.openChat(id);
  await expect(tab.page.getByText('Conversation not found')).toBeVisible();
}

for (const cause of ['the server', 'the clock']) {
  test(`a token that expires by ${cause} in three tabs costs one refresh, and no queue looks empty`, async ({
    app,
    mock,
    openTab,
    context,
  }) => {
    await context.clock.install();
    mock.seed.conversation({ agent: 'shift-planner', plan: true });
    const tabs = [app, await openTab(), await openTab()];
    const watches = [];
    for (const tab of tabs) {
      await expect(tab.approvalRows).toHaveCount(1);
      await expectLive(tab);
      watches.push(await watchFor(tab.page, { words: ['All clear', 'Sign in'] }));
    }
    mock.faults.add({ kind: 'drop-node-event' });
    mock.seed.conversation({ agent: 'shift-planner', plan: true });
    mock.faults.expireTokens();
    const refresh = mock.faults.add({ kind: 'delay-reply', request: 'refresh' });
    if (cause === 'the clock') await context.clock.fastForward('02:00:00');
    await Promise.all(tabs.map((tab) => returnToTab(tab.page)));
    await refresh.struck;
    refresh.end();
    for (const tab of tabs) await expect(tab.approvalRows).toHaveCount(2);
    for (const seen of watches) expect(await seen()).toEqual([]);
    expect(mock.inspect.refreshCount()).toBe(1);
  });
}

test('a reload, a send and an approval each get past an expired token', async ({ app, mock, page }) => {
  const seen = await watchFor(page, { words: ['Conversation not found', 'Sign in', 'Not confirmed', 'Failed'] });
  const id = await openSeededChat(app, mock);
  mock.faults.expireTokens();
  await page.reload();
  await expect(app.replies).toHaveText(['Hi']);
  mock.faults.expireTokens();
  await app.send('Still there?');
  await expect(app.replies).toHaveText(['Hi', 'Still there?']);
  await openPlan(app, mock);
  mock.faults.expireTokens();
  await app.approve();
  await app.expectPlan('completed');
  expect(storedTexts(mock, id, 'user')).toEqual(['Hello', 'Still there?']);
  expect(await seen()).toEqual([]);
});

test('a token that expires while the server is down signs nobody out', async ({ app, mock, page }) => {
  await page.clock.install();
  await expectLive(app);
  const seen = await watchFor(page, { words: ['Sign in'] });
  await mock.crash();
  await page.clock.fastForward('02:00:00');
  await expect(page.getByText('What you see may be out of date')).toBeVisible();
  await mock.restart();
  await page.clock.fastForward('00:30');
  await expectLive(app);
  expect(await seen()).toEqual([]);
});

test('a dead session asks every tab for sign-in, and keeps drafts, feedback and unsent text', async ({
  app,
  mock,
  openTab,
}) => {
  const reviewer = await openTab();
  await openPlan(reviewer, mock);
  const feedback = reviewer.page.getByTestId('plan-reject-feedback');
  await reviewer.rejectButton.click();
  await feedback.fill('Half a reason');
  const id = await openSeededChat(app, mock);
  const held = mock.faults.add({ kind: 'delay-request', request: 'insertMessage' });
  await app.send('On its way');
  await held.struck;
  await app.composer.fill('Half a thought');
  mock.faults.revokeSessions();
  held.end();

  for (const tab of [app, reviewer]) await expect(alert(tab)).toContainText('Your session has ended');
  await app.signIn(DEMO_ACCOUNT);
  await expect(app.composer).toHaveValue('Half a thought');
  await expect(feedback).toHaveValue('Half a reason');
  await button(app, 'Retry').click();
  await expect(app.replies).toHaveText(['Hi', 'On its way']);
  expect(storedTexts(mock, id, 'user')).toEqual(['Hello', 'On its way']);
});

test('after a sign-out, the next user sees nothing of the first in any tab', async ({ app, mock, openTab }) => {
  mock.seed.conversation({ agent: 'shift-planner', plan: secretPlan });
  const queue = await openTab();
  await expect(queue.approvalRows).toContainText(SECRET);
  const id = await openSeededChat(app, mock, { title: `${SECRET} notes` });
  const { hold } = await startAnswer(app, mock, `${SECRET} is`, ` ${SECRET}.`);
  await app.composer.fill(`${SECRET} draft`);
  await signOut(queue, { hasDrafts: true });
  await expect(signInForm(app)).toBeVisible();
  await expect.poll(() => mock.inspect.openStreams() + mock.inspect.openSockets()).toBe(0);

  const words = [SECRET, DEMO_ACCOUNT.email];
  const watches = [await watchFor(app.page, { words }), await watchFor(queue.page, { words })];
  await queue.signIn(TEAMMATE_ACCOUNT);
  hold.release();
  await mock.idle();
  for (const tab of [app, queue]) await expectNoTrace(tab, id);
  for (const seen of watches) expect(await seen()).toEqual([]);
  expect(await browserStorage(app.page)).not.toMatch(new RegExp(words.join('|')));
});

test('a reply that comes after the sign-out leaves nothing in the browser', async ({ app, mock, page }) => {
  const id = await openPlan(app, mock, 'shift-planner', secretPlan);
  mock.faults.add({ kind: 'delay-job' });
  const receipt = mock.faults.add({ kind: 'delay-reply', request: 'invoke' });
  await app.reject(`${SECRET} is off`);
  await receipt.struck;
  const arrived = page.waitForEvent('requestfinished', (request) => request.postData()?.includes('INVOKE'));
  await signOut(app, { hasDrafts: true });
  const seen = await watchFor(page, { words: [SECRET, 'Rejection sent'] });
  await app.signIn(TEAMMATE_ACCOUNT);
  receipt.end();
  await arrived;
  await expectNoTrace(app, id);
  expect(await browserStorage(page)).not.toContain(SECRET);
  expect(await seen()).toEqual([]);
});

test('whoever signs in after a dead session gets neither its drafts, its unsent text nor its address', async ({
  app,
  mock,
  page,
}) => {
  const id = await openSeededChat(app, mock);
  await app.goto('/new/echo');
  await expect(app.messages).toHaveCount(0);
  await app.composer.fill(`${SECRET} draft`);
  await app.openChat(id);
  await expect(app.replies).toHaveText(['Hi']);
  const down = mock.faults.add({ kind: 'fail-request', request: 'insertMessage' });
  await app.send(`${SECRET} unsent`);
  await expect(button(app, 'Retry')).toBeVisible();
  down.end();
  mock.faults.revokeSessions();
  await expect(signInForm(app)).toBeVisible();

  const seen = await watchFor(page, { words: [SECRET] });
  await app.signIn(TEAMMATE_ACCOUNT);
  await expectNoTrace(app, id);
  await app.goto('/new/echo');
  await expect(app.composer).toHaveValue('');
  expect(await seen()).toEqual([]);
  expect(mock.inspect.conversations(TEAMMATE_ACCOUNT.email)).toEqual([]);
});
