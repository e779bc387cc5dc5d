import { expect, test } from '../../src/testing/index.ts';
import { alert, button, decisionsApplied, openPlan, storedTexts, watchFor } from './support.ts';

const deny = (mock, right) => mock.faults.add({ kind: 'deny', right });

test('without `ai`, a plan says that its details are not readable, and still steps', async ({ app, mock }) => {
  deny(mock, 'read-ai');
  const id = await openPlan(app, mock, 'release-manager');
  await expect(app.plan).toContainText('Task details are not readable');
  await app.approve();
  await app.continue();
  await expect(app.tasksWithStatus('completed')).toHaveCount(2);
  await expect(app.continueButton).toBeVisible();
  expect(mock.inspect.toolRuns(id)).toHaveLength(2);
});

test('without `ai`, a pause that the page did not see is not guessed at', async ({ app, mock, page }) => {
  await page.clock.install();
  deny(mock, 'read-ai');
  await openPlan(app, mock, 'release-manager');
  await app.approve();
  await expect(app.continueButton).toBeVisible();
  await page.reload();
  await expect(app.tasksWithStatus('completed')).toHaveCount(1);
  await page.clock.fastForward('03:00');
  await expect(app.chat).toContainText('No activity since');
  await expect(app.continueButton).toBeHidden();
});

test('without the agent list, an agent is opened by name and Approve promises no mode', async ({ app, mock, page }) => {
  deny(mock, 'list-agents');
  await app.goto('/new');
  await page.reload();
  await expect(page.getByRole('main')).toContainText(/The server lists no agents for you.*config\.json/);
  await page.getByRole('textbox', { name: 'Agent name' }).fill('release-manager');
  await button(app, 'Open').click();
  await app.send('Plan the release');
  await expect(app.plan).toContainText('Mode unknown');
  await expect(app.approveButton).toHaveText('Approve (tasks may start at once)');
  await app.approve();
  await expect(app.continueButton).toBeVisible();
});

test('without `execute`, Approve fails and names the grant, and works once it is given', async ({
  app,
  mock,
  page,
}) => {
  const denied = deny(mock, 'execute');
  const id = await openPlan(app, mock);
  const seen = await watchFor(page, { words: ['Approved'] });
  await app.approve();
  await expect(alert(app)).toContainText(/Failed.*"execute" on "lib\/raisin\/ai\/plan-approval-handler"/);
  expect(await seen()).toEqual([]);
  denied.end();
  await app.approve();
  await app.expectPlan('completed');
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
});

test('without notes, a decision still goes out and survives a reload', async ({ app, mock, page }) => {
  deny(mock, 'write-notes');
  const id = await openPlan(app, mock);
  const job = mock.faults.add({ kind: 'delay-job' });
  await app.approve();
  await job.struck;
  const seen = await watchFor(page, { selectors: ['[data-testid=plan-approve]'] });
  await page.reload();
  await expect(app.plan).toHaveAttribute('data-decision', 'accepted');
  job.end();
  await app.expectPlan('completed');
  expect(await seen()).toEqual([]);
  expect([decisionsApplied(mock, id), mock.inspect.notes()]).toEqual([['approve'], []]);
});

test('without notes, a rejection whose job fails still gives its feedback back', async ({ app, mock, page }) => {
  deny(mock, 'write-notes');
  await openPlan(app, mock);
  mock.faults.add({ kind: 'fail-job', times: 1 });
  await app.reject('Leave Sunday free');
  await expect(alert(app)).toContainText('Failed');
  await expect(page.getByTestId('plan-reject-feedback')).toHaveValue('Leave Sunday free');
});

test('without notes, feedback that went out just before a reload is not called unsent', async ({ app, mock, page }) => {
  deny(mock, 'write-notes');
  const id = await openPlan(app, mock);
  mock.script('shift-planner', [{ text: 'Understood.' }]);
  const job = mock.faults.add({ kind: 'delay-job' });
  mock.faults.add({ kind: 'delay-reply', request: 'invoke', times: 1 });
  await app.reject('Leave Sunday free');
  await job.struck;
  await page.reload();
  await expect(app.plan).toHaveAttribute('data-decision', 'accepted');
  job.end();
  await app.expectPlan('cancelled');
  await expect(app.plan).not.toContainText('was not sent');
  expect(mock.inspect.planActions(id).map(({ feedback }) => feedback)).toEqual(['Leave Sunday free']);
});

test('without the right to create conversations, the first message makes one, with its title', async ({
  app,
  mock,
  page,
}) => {
  deny(mock, 'create-conversations');
  const delivery = mock.faults.add({ kind: 'delay-delivery', messageType: 'user' });
  const seen = await watchFor(page, { words: ['Conversation not found'] });
  const id = await app.startChat('echo', 'Count the crates');
  await delivery.struck;
  await page.reload();
  await expect(app.sent).toHaveText(['Count the crates']);
  delivery.end();
  await expect(app.replies).toHaveText(['Count the crates']);
  await expect(page.getByRole('heading', { name: 'Count the crates' })).toBeVisible();
  expect(storedTexts(mock, id, 'user')).toEqual(['Count the crates']);
  expect(await seen()).toEqual([]);
});
