import { DEMO_ACCOUNT, expect, test } from '../src/testing/index.ts';
import {
  applied,
  button,
  call,
  draft,
  expectLive,
  expectShown,
  link,
  seedPlans,
  tasksRun,
  text,
} from './test-support/flows.ts';

const queueOf = ({ page }) => page.getByRole('region', { name: 'Queue' });
const failedTurn = {
  messages: [
    { role: 'user', text: 'Are you there?' },
    { role: 'assistant', text: 'The provider is overloaded', finishReason: 'error' },
  ],
};

test('work is grouped by what it needs, and only what needs a person is counted', async ({ app, page, mock, chat }) => {
  seedPlans(mock, ['Rota']);
  mock.seed.conversation(failedTurn);
  await chat('migration-advisor', 'Plan the migration');
  await app.approve();
  await expect(app.plan).toContainText('Your move');
  await chat('release-manager', 'Plan the release');
  await app.approve();
  await expect(app.continueButton).toBeVisible();
  const hold = mock.holdTool('merge-ticket');
  await app.startChat('ticket-triage', 'Plan the triage');
  await hold.reached;

  await app.goto('/approvals');
  const groups = ['To approve1', /Rota/, 'To continue1', /Release 2\.4.*1 of 4 done/, 'Your move1', /currencies/];
  const lines = [...groups, 'Failed1', /overloaded/, 'Running1', /Triage.*1 of 4 done/];
  await expect(queueOf(app).getByRole('listitem')).toHaveText(lines);
  await page.reload();
  await expect(queueOf(app).getByRole('listitem')).toHaveText(lines);
  await expect(link(app, /^Approvals/)).toHaveText('Approvals4 waiting');
  hold.release();
  await expect(queueOf(app).getByRole('listitem')).toHaveText(lines.slice(0, -2));
});

test('rows give the facts, oldest first, and filter by agent and text', async ({ app, page, mock }) => {
  const ago = (minutes) => new Date(Date.now() - minutes * 60_000);
  mock.seed.conversation({ agent: 'release-manager', plan: true, endedAt: ago(5) });
  mock.seed.conversation({ agent: 'shift-planner', plan: true, endedAt: ago(130) });
  await page.reload();
  const rota = /open shifts2 hShift Planner· 4 tasksUrgent$/;
  const release = /production5 minRelease Manager· 4 tasksHigh$/;
  await expect(app.approvalRows).toHaveText([rota, release]);

  await page.getByRole('searchbox').fill('canary');
  await expect(app.approvalRows).toHaveText([release]);
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('Shift Planner');
  await expect(text(app, 'Nothing matches')).toBeVisible();
  await page.getByRole('searchbox').clear();
  await expect(app.approvalRows).toHaveText([rota]);
});

test('an arrival moves neither the selection nor the focus, and opens no stream', async ({ app, page, mock }) => {
  seedPlans(mock, ['First']);
  await expectShown(app, 'First');
  await app.rejectButton.click();
  await page.keyboard.type('Half ');
  mock.seed.conversation({
    agent: 'shift-planner',
    plan: draft('Older', 'Task'),
    endedAt: new Date(Date.now() - 5000),
  });
  seedPlans(mock, ['Second', 'Third']);
  await expect(app.approvalRows).toHaveCount(4);
  await page.keyboard.type('written');
  await expectShown(app, 'First');
  await expect(page.getByTestId('plan-reject-feedback')).toHaveValue('Half written');
  expect(mock.inspect.openSockets()).toBe(1);
  expect(mock.inspect.openStreams()).toBeLessThanOrEqual(1);
});

test('an item has an address, its conversation beside it, and agrees with the chat', async ({ app, mock, openTab }) => {
  const [, { id }] = seedPlans(mock, ['First', 'Second'], 'migration-advisor');
  await link(app, /^Second/).click();
  const tab = await openTab(new URL(app.page.url()).hash.slice(1));
  await expectShown(tab, 'Second');
  await expect(tab.page.getByRole('complementary', { name: 'Conversation' })).toContainText('About Second');

  await link(app, 'Open chat').click();
  await expect(button(app, 'Rename conversation')).toBeVisible();
  expect(await app.conversationId()).toBe(id);
  await app.approve();
  await expect(tab.plan).toContainText(/Your move.*Approved/);
  await tab.runTask('Finish Second');
  await expect(app.tasksWithStatus('completed')).toHaveText([/Finish Second/]);
});

test('with no WebSocket the queue polls, and says so', async ({ app, page, mock }) => {
  const refusal = mock.faults.add({ kind: 'refuse-socket' });
  await page.reload();
  await expect(page.getByTestId('connection')).toHaveText('Polling');
  await expect(text(app, 'All clear')).toBeVisible();
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  await app.approve();
  await expect(text(app, 'All clear')).toBeVisible();
  expect(await tasksRun(mock)).toHaveLength(4);
  refusal.end();
  await expect(page.getByTestId('connection')).toHaveText('Live', { timeout: 20_000 });
});

test('"All clear" is never said while loading or disconnected', async ({ app, page, mock }) => {
  await expectLive(app);
  const delay = mock.faults.add({ kind: 'delay-reply', request: 'openCards' });
  await page.reload();
  await expect(text(app, 'Loading the queue')).toBeVisible();
  await expect(text(app, 'All clear')).toBeHidden();
  delay.end();
  await expect(text(app, 'All clear')).toBeVisible();
  await mock.crash();
  await expect(text(app, 'The queue is not known')).toBeVisible();
  await expect(page).toHaveTitle('Countersign (offline)');
});

test('Retry clears a failed turn', async ({ app, page, mock }) => {
  mock.seed.conversation(failedTurn);
  await page.reload();
  await button(app, 'Retry').click();
  await expect(text(app, 'All clear')).toBeVisible();
  await expect(app.replies.last()).toHaveText('Are you there?');
});

test('a dismissal holds on every device, and can be undone', async ({ app, page, mock, openAs }) => {
  mock.seed.conversation(failedTurn);
  await page.reload();
  await button(app, 'Dismiss').click();
  await expect(text(app, 'All clear')).toBeVisible();
  await button(app, 'Undo').click();
  await expect(app.approvalRows).toHaveCount(1);

  await button(app, 'Dismiss').click();
  const device = await openAs(DEMO_ACCOUNT);
  await button(device, 'Show 1 dismissed').click();
  await expect(text(app, 'All clear')).toBeVisible();
  await button(device, 'Restore to the queue').click();
  await expect(app.approvalRows).toHaveCount(1);
});

test('Reject and close hides the revision, but not a plan asked for later', async ({ app, page, mock }) => {
  const [{ id }] = seedPlans(mock, ['Unwanted']);
  await app.rejectButton.click();
  await button(app, 'Reject and close').click();
  await expect(button(app, 'Show 1 dismissed')).toBeVisible();
  await app.goto('/approvals');
  await page.reload();
  await expect(text(app, 'All clear')).toBeVisible();
  expect(mock.inspect.plans(id).map(({ status }) => status)).toEqual(['cancelled', 'pending_approval']);

  mock.script('shift-planner', [call('create-plan', draft('Wanted', 'Task'))]);
  await app.openChat(id);
  await app.send('Plan something else');
  await app.confirmSend();
  await expectShown(app, 'Wanted');
  await app.goto('/approvals');
  await expect(app.approvalRows).toHaveText([/Wanted/]);
  expect(await applied(mock)).toEqual([['reject', id]]);
});

test('Reject and close hides nothing when the agent makes no revision', async ({ app, mock }) => {
  const [{ id }] = seedPlans(mock, ['Unwanted']);
  mock.script('shift-planner', [{ text: 'Understood.' }, call('create-plan', draft('Wanted', 'Task'))]);
  await app.rejectButton.click();
  await button(app, 'Reject and close').click();
  await expect(app.replies).toHaveText(['Understood.']);
  await app.send('Plan something else');
  await expect(app.approvalRows).toHaveText([/Wanted/]);
  await app.page.reload();
  await expect(app.approvalRows).toHaveText([/Wanted/]);
  expect(await applied(mock)).toEqual([['reject', id]]);
});
