import { expect, test } from '../src/testing/index.ts';
import { applied, button, call, draft, setTask, tasksRun, text } from './test-support/flows.ts';

// Tall enough for a whole run, since the timeline keeps only the rows near view.
test.use({ viewport: { width: 1280, height: 2000 } });

const RELEASE = ['Deploy to staging', 'Run migrations', 'Start a 10% canary', 'Roll out to everyone'];
const choicesOf = ({ page }) => page.getByRole('group', { name: 'What should this message do?' });

/** The state must be the same live and after a reload. */
async function liveAndReloaded({ page }, check) {
  await check();
  await page.reload();
  await check();
}

test('automatic: the plan runs with progress and no buttons', async ({ app, mock }) => {
  const hold = mock.holdTool('merge-ticket');
  await app.startChat('ticket-triage', 'Plan the triage');
  await liveAndReloaded(app, async () => {
    await expect(app.tasksWithStatus('in_progress')).toHaveText([/Merge #814.*In progress/]);
    await expect(app.plan).toContainText(/Automatic.*1 of 4 done/);
    await expect(app.plan.getByRole('button')).toHaveCount(0);
  });
  hold.release();
  await liveAndReloaded(app, () => expect(app.plan).toContainText(/Completed.*4 of 4 done/));
  await expect(app.toolCalls).toHaveCount(4);
  expect(await tasksRun(mock)).toHaveLength(4);
  expect(await applied(mock)).toEqual([]);
});

test('approve_then_auto: nothing runs before approval, and everything after', async ({ app, mock }) => {
  const hold = mock.holdTool('publish-rota');
  const id = await app.startChat('shift-planner', 'Plan next week');
  await liveAndReloaded(app, async () => {
    await expect(app.plan).toContainText(/open shifts.*Needs approval.*Approve, then automatic.*without overtime/);
    await expect(app.tasks.first()).toContainText(/Assign Monday morning to Ana.*Urgent.*needs a key holder/);
    await expect(app.approveButton).toHaveText('Approve and run 4 tasks');
  });
  expect(await tasksRun(mock)).toEqual([]);

  await app.approve();
  await liveAndReloaded(app, async () => {
    await expect(app.plan).toContainText(/3 of 4 done.*Approvedby demo@example\.com/);
    await expect(app.approveButton).toBeHidden();
  });
  hold.release();
  await liveAndReloaded(app, () => expect(app.plan).toContainText(/Completed.*4 of 4 done/));
  expect(await tasksRun(mock)).toHaveLength(4);
  expect(await applied(mock)).toEqual([['approve', id]]);
});

test('"Approved" waits for the server', async ({ app, mock, chat }) => {
  await chat('shift-planner', 'Plan next week');
  const request = mock.faults.add({ kind: 'delay-request', request: 'invoke' });
  const job = mock.faults.add({ kind: 'delay-job' });
  await app.approve();
  await expect(app.plan).toContainText('Sending');
  await expect(app.approveButton).toBeHidden();
  await request.struck;
  request.end();
  await liveAndReloaded(app, () => expect(app.plan).toContainText(/Needs approval.*Waiting for the server/));
  await expect(app.plan).not.toContainText('Approved');
  job.end();
  await expect(app.plan).toContainText('Approved');
});

test('step_by_step: each Continue names the next task and runs exactly that one', async ({ app, mock, chat }) => {
  await chat('release-manager', 'Plan the release');
  await expect(app.approveButton).toHaveText('Approve and run step 1');
  expect(await tasksRun(mock)).toEqual([]);
  await app.approve();

  for (const [index, summary] of [/100% of staging/, /0041_add_invoice/, /10% of production/].entries()) {
    await liveAndReloaded(app, async () => {
      await expect(app.continueButton).toHaveText(`Continue: ${RELEASE[index + 1]}`);
      await expect(app.replies.last()).toContainText(summary);
    });
    expect(await tasksRun(mock)).toEqual(RELEASE.slice(0, index + 1));
    await app.continueButton.dblclick();
  }
  await liveAndReloaded(app, () => app.expectPlan('completed'));
  await expect(app.continueButton).toBeHidden();
  expect(await tasksRun(mock)).toEqual(RELEASE);
});

test('manual: approval runs nothing, and each task runs when asked', async ({ app, page, mock, chat }) => {
  const runButtons = page.getByTestId('plan-run-task');
  await chat('migration-advisor', 'Plan the migration');
  await expect(app.approveButton).toHaveText('Approve only');
  await expect(runButtons).toHaveCount(0);
  await app.approve();
  await liveAndReloaded(app, () => expect(runButtons).toHaveCount(3));
  expect(await tasksRun(mock)).toEqual([]);

  await app.runTask('Index orders');
  await liveAndReloaded(app, () => expect(runButtons).toHaveText(['Run task 1', 'Run task 2']));
  expect(await tasksRun(mock)).toEqual(['Index orders by customer']);
  await app.runTask('Snapshot');
  await expect(runButtons).toHaveText(['Run task 2']);
  await app.runTask('currency column');
  await app.expectPlan('completed');
  expect(await tasksRun(mock)).toHaveLength(3);
});

test('a rejected plan never runs, and its approved revision does', async ({ app, mock, chat }) => {
  await chat('shift-planner', 'Plan next week');
  await app.reject('Give Friday evening to Priya');
  await liveAndReloaded(app, async () => {
    await expect(app.plans).toHaveText([/Rejected.*Give Friday evening to Priya/, /Needs approval.*Revision 2/]);
    await expect(app.page.getByTestId('plan-approve')).toHaveCount(1);
  });
  expect(await tasksRun(mock)).toEqual([]);

  await app.approve();
  await app.expectPlan('completed');
  const shifts = mock.inspect.toolRuns().map(({ input }) => input);
  expect(shifts).toContainEqual({ day: 'Friday', assignee: 'Priya' });
  expect(shifts).not.toContainEqual({ day: 'Friday', assignee: 'Chloe' });
});

test('a task added after approval is marked as not approved', async ({ app, mock, chat }) => {
  mock.script('release-manager', [
    call('create-plan', draft('Release', 'Build')),
    setTask(1, 'in_progress'),
    call('add-task', { title: 'Drop the old tables' }),
    setTask(1, 'completed'),
    { text: 'Built.' },
  ]);
  await chat('release-manager', 'Plan it');
  await app.approve();
  await liveAndReloaded(app, async () => {
    await expect(app.tasks).toHaveText([/^1\. BuildDone$/, /Drop the old tables.*Added later, not approved/]);
    await expect(text(app, 'The next task was added after you approved this plan.')).toBeVisible();
  });
});

test('Enter over a pending plan asks first, and can reject with the text', async ({ app, page, mock, chat }) => {
  const { conversationId } = await chat('shift-planner', 'Plan next week');
  await app.send('Drop task 4');
  await expect(choicesOf(app)).toContainText('A message does not approve it');
  await page.keyboard.press('Enter');
  await expect(choicesOf(app)).toBeHidden();
  await expect(app.composer).toHaveValue('Drop task 4');

  await page.keyboard.press('Enter');
  await button(app, 'Reject the plan with this feedback').click();
  await expect(app.plan).toContainText('Revision 2');
  await expect(app.composer).toHaveValue('');
  await expect(app.sent).toHaveText(['Plan next week']);
  expect(mock.inspect.planActions()).toMatchObject([{ conversationId, action: 'reject', feedback: 'Drop task 4' }]);
});

test('Enter in a step pause asks first, and then runs one task', async ({ app, page, mock, chat }) => {
  await chat('release-manager', 'Plan the release');
  await app.approve();
  await expect(app.continueButton).toBeVisible();
  await app.send('Carefully, please');
  await expect(choicesOf(app)).toContainText('any message starts its next task: Run migrations');
  await page.keyboard.press('Escape');
  await expect(app.composer).toBeFocused();
  expect(await tasksRun(mock)).toEqual(RELEASE.slice(0, 1));

  await page.keyboard.press('Enter');
  await button(app, 'Send and run the next task').click();
  await expect(app.continueButton).toHaveText(`Continue: ${RELEASE[2]}`);
  await expect(app.sent).toHaveText(['Plan the release', 'Carefully, please']);
  expect(await tasksRun(mock)).toEqual(RELEASE.slice(0, 2));
});
