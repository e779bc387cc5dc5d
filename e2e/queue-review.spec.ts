import { signIn } from '../src/mock/test-support/client.ts';
import { DEMO_ACCOUNT, expect, test } from '../src/testing/index.ts';
import { applied, button, call, draft, expectLive, expectShown, seedPlans, text } from './test-support/flows.ts';

async function reviewAll(app, count) {
  await expect(app.approvalRows).toHaveCount(count);
  await app.approvalRows.first().getByRole('checkbox').check();
  await button(app, 'Select all').click();
  await button(app, `Review ${count} plans`).click();
}

/** Shows the first plan, and then keeps every change to it from this page. */
async function showStale(app, mock) {
  await expectLive(app);
  await expect(app.plan).toBeVisible();
  await expect(app.page.getByRole('complementary')).toContainText('Needs approval');
  mock.faults.add({ kind: 'drop-node-event' });
  mock.faults.add({ kind: 'drop-event' });
}

async function retitle(mock, { id }, title) {
  const [{ path, properties }] = mock.inspect.messages(id);
  await (await signIn(mock)).sql('update', path, { data: { ...properties.data, title } });
}

test('task notes and a comment survive a reload, and go out as one rejection', async ({ app, page, mock }) => {
  seedPlans(mock, ['Rota']);
  await app.rejectButton.click();
  await page.keyboard.type('Too rushed.');
  await button(app, 'Add a note on task 2').click();
  await page.keyboard.type('make it urgent');
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Note on task 2' })).toHaveValue('make it urgent');
  await button(app, 'Reject and ask for a revision').click();

  await expect(app.approvalRows).toHaveText([/Revision 2/]);
  const feedback = 'Too rushed.\nTask 2 ("Finish Rota"): make it urgent';
  expect(mock.inspect.planActions()).toMatchObject([{ action: 'reject', feedback }]);
  await app.approvalRows.getByRole('link').click();
  await expect(app.plan).toContainText('Needs approval');
  await app.rejectButton.click();
  await expect(page.getByTestId('plan-reject-feedback')).toHaveValue('');
});

test('a revision opens on what changed, even under another title', async ({ app, page, mock }) => {
  const before = draft('Old name', 'Warn the staff', 'Count stock', 'Order paper', 'Email the long report', 'Lock up');
  const after = draft('New name', 'Lock up', 'Warn the staff', 'Count stock', 'Email the short report', 'Water plants');
  after.tasks[2].priority = 'urgent';
  mock.seed.conversation({ agent: 'shift-planner', plan: before });
  mock.script('shift-planner', [call('create-plan', after)]);
  await app.reject('Shorter, please');
  await expect(app.approvalRows).toHaveText([/New name.*Revision 2/]);
  await app.goto('/approvals');
  await page.reload();

  await expect(page.getByTestId('plan-diff')).toContainText(/You askedShorter, please.*5 tasks changed/);
  await expect(app.tasks).toHaveText([
    /Lock upMoved from 5/,
    /Warn the staffNot started/,
    /Count stockUrgentPriority normal → urgent/,
    /reportReworded/,
    /Water plantsAdded/,
  ]);
  await expect(app.tasks.getByRole('deletion')).toHaveText(['long']);
  await expect(app.tasks.getByRole('insertion')).toHaveText(['short']);
  await expect(page.getByTestId('plan-task-removed')).toHaveText(['Order paperRemoved']);
  await button(app, 'Hide changes').click();
  await expect(app.plan.getByRole('deletion')).toHaveCount(0);
});

test('a plan that changed unseen is shown again instead of approved', async ({ app, mock }) => {
  const [seeded] = seedPlans(mock, ['As seen']);
  await showStale(app, mock);
  await retitle(mock, seeded, 'Changed since');
  await expectShown(app, 'As seen');
  await app.approve();
  await expect(app.plan.getByRole('alert')).toContainText('The plan changed after you saw it, so nothing was sent');
  await expectShown(app, 'Changed since');
  expect(await applied(mock)).toEqual([]);

  await app.approve();
  await expect.poll(() => applied(mock)).toEqual([['approve', seeded.id]]);
});

test('a plan that was decided elsewhere says so, and nothing is sent', async ({ app, mock }) => {
  const [{ id }] = seedPlans(mock, ['Contested']);
  await showStale(app, mock);
  await (await signIn(mock)).chat('shift-planner', id).decide('reject');
  mock.inspect.reset();
  await app.approve();
  await expect(app.plan.getByRole('alert')).toContainText(/Your approval was not applied.*elsewhere first/);
  expect(mock.inspect.statements().map(({ name }) => name)).not.toContain('invoke');
});

test('feedback on a plan that another device approves is kept on screen', async ({ app, page, mock, openAs }) => {
  seedPlans(mock, ['Contested']);
  await app.rejectButton.click();
  await page.keyboard.type('Not on Friday');
  await (await openAs(DEMO_ACCOUNT)).approve();
  await expect(app.plan).toContainText(/Your feedback was not sent.*Not on Friday/);
});

test('a long plan keeps its buttons in reach', async ({ app, mock }) => {
  const tasks = Array.from({ length: 50 }, (_, index) => `Task ${index + 1}`);
  const { id } = mock.seed.conversation({ agent: 'shift-planner', plan: draft('Long', ...tasks) });
  await expect(app.approveButton).toBeInViewport({ ratio: 1 });
  await expect(app.plan.getByRole('heading')).toBeInViewport();
  await app.openChat(id);
  await app.tasks.first().scrollIntoViewIfNeeded();
  await expect(app.approveButton).toBeInViewport({ ratio: 1 });
});

test('bulk: one confirmation shows every task, and a slow or changed plan holds up no other', async ({
  app,
  page,
  mock,
}) => {
  const seeded = seedPlans(mock, ['One', 'Two', 'Three', 'Four']);
  await reviewAll(app, 4);
  await expect(page.getByRole('dialog').getByTestId('plan-task')).toHaveCount(8);
  await retitle(mock, seeded[3], 'Changed since');
  expect(await applied(mock)).toEqual([]);

  const slow = mock.faults.add({ kind: 'delay-request', request: 'invoke', times: 1 });
  await button(app, 'Approve 4 plans').click();
  const results = page.getByTestId('bulk-result');
  await expect(results.filter({ hasText: 'Approved' })).toHaveCount(2);
  await expect(results.filter({ hasText: 'Sending' })).toHaveCount(1);
  await expect(results.last()).toContainText(/Four.*The plan changed/);
  slow.end();
  await expect(results.filter({ hasText: 'Approved' })).toHaveCount(3);
  await button(app, 'Done').click();
  await expect(app.approvalRows).toHaveText([/Changed since/]);
});

test('bulk: a rejection reaches the selected plans only, and one failure is reported alone', async ({
  app,
  page,
  mock,
}) => {
  const [, skipped] = seedPlans(mock, ['One', 'Two', 'Three']);
  for (const name of ['Select One', 'Select Three']) await page.getByRole('checkbox', { name }).check();
  await button(app, 'Review 2 plans').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Reject…' }).click();
  await page.keyboard.type('Not this week');
  mock.faults.add({ kind: 'fail-job', message: 'Out of workers', times: 1 });
  await button(app, 'Reject 2 plans').click();
  await expect(page.getByTestId('bulk-result').filter({ hasText: 'Rejected' })).toHaveCount(1);
  await expect(text(app, /has not taken effect.*Out of workers/).first()).toBeVisible();
  expect(mock.inspect.planActions()).toMatchObject([{ action: 'reject', feedback: 'Not this week' }]);
  expect(mock.inspect.planActions(skipped.id)).toEqual([]);
});
