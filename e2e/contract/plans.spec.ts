import { ITEMS, PLAN_PROMPT } from './support/agents.ts';
import { expect, test } from './support/fixtures.ts';

/** The page shows this as it happens, and again from what is stored. */
async function liveAndReloaded(app, check) {
  await check();
  await app.page.reload();
  await check();
}

async function expectProposal(app) {
  await app.expectPlan('pending_approval');
  await expect(app.tasks).toContainText(ITEMS.map((item) => `Two crates of ${item}.`));
  await expect(app.approveButton).toBeEnabled();
}

async function expectCompleted(app) {
  await app.expectPlan('completed');
  await expect(app.tasksWithStatus('completed')).toHaveCount(3);
  await app.expectIdle();
  await expect(app.approveButton.or(app.continueButton)).toHaveCount(0);
}

test('automatic: runs to the end unasked', async ({ app, operator }) => {
  const id = await app.startChat('automatic', PLAN_PROMPT);
  await liveAndReloaded(app, () => expectCompleted(app));
  expect(await operator.ordered('automatic', id)).toEqual(ITEMS);
});

test('approve_then_auto: nothing runs before the approval, and everything after it', async ({ app, operator }) => {
  const id = await app.startChat('approve_then_auto', PLAN_PROMPT);
  await liveAndReloaded(app, () => expectProposal(app));
  expect(await operator.ordered('approve_then_auto', id)).toEqual([]);

  await app.approve();
  await expect(app.plan).toHaveAttribute('data-status', /in_progress|completed/);
  await app.page.reload();
  await liveAndReloaded(app, () => expectCompleted(app));
  expect(await operator.ordered('approve_then_auto', id)).toEqual(ITEMS);
});

test('step_by_step: each Continue runs one task, and the queue shows the pause', async ({ app, operator }) => {
  const id = await app.startChat('step_by_step', PLAN_PROMPT);
  await app.approve();
  for (const done of [1, 2]) {
    await liveAndReloaded(app, async () => {
      await expect(app.continueButton).toContainText(`Order ${ITEMS[done]}`);
      await expect(app.tasksWithStatus('completed')).toHaveCount(done);
    });
    expect(await operator.ordered('step_by_step', id)).toEqual(ITEMS.slice(0, done));

    await app.goto('/approvals');
    await liveAndReloaded(app, () => expect(app.approvalRows).toHaveAttribute('data-kind', 'continue'));
    await app.openChat(id);
    await app.continue();
  }
  await liveAndReloaded(app, () => expectCompleted(app));
  expect(await operator.ordered('step_by_step', id)).toEqual(ITEMS);
});

test('step_by_step: Continue pressed in two tabs runs one task', async ({ app, openTab, operator }) => {
  const id = await app.startChat('step_by_step', PLAN_PROMPT);
  await app.approve();
  const tabs = [app, await openTab(`/chat/${id}`)];
  for (const tab of tabs) await expect(tab.continueButton).toContainText('Order sugar');

  // Neither write leaves until both tabs have pressed.
  const writes = [];
  await app.page.context().route('**/api/sql/*', (route) => {
    if (writes.length < 2 && route.request().postDataJSON().sql.startsWith('INSERT')) writes.push(route);
    else return route.continue();
  });
  for (const tab of tabs) await tab.continue();
  await expect.poll(() => writes.length).toBe(2);
  await Promise.all(writes.map((route) => route.continue()));

  for (const tab of tabs) await expect(tab.continueButton).toContainText('Order butter');
  await app.expectIdle();
  expect(await operator.ordered('step_by_step', id)).toEqual(['flour', 'sugar']);
  const messages = await operator.manager.getMessages(operator.manager.pathOf(id));
  expect(messages.filter(({ role }) => role === 'user')).toHaveLength(2);
});

test('manual: approval runs nothing, and each task runs when asked', async ({ app, operator }) => {
  const id = await app.startChat('manual', PLAN_PROMPT);
  await app.approve();
  await liveAndReloaded(app, () => expect(app.plan.getByTestId('plan-run-task')).toHaveCount(3));
  expect(await operator.ordered('manual', id)).toEqual([]);

  const order = ['sugar', 'flour', 'butter'];
  for (const [index, item] of order.entries()) {
    await app.runTask(`Order ${item}`);
    await liveAndReloaded(app, async () => {
      await expect(app.tasksWithStatus('completed')).toHaveCount(index + 1);
      await app.expectIdle();
    });
    expect(await operator.ordered('manual', id)).toEqual(order.slice(0, index + 1));
  }
  await expectCompleted(app);
});

test('a rejection brings a revision, and another device sees both decisions', async ({ app, openAs, operator }) => {
  const id = await app.startChat('approve_then_auto', PLAN_PROMPT);
  await app.reject('Skip the sugar');
  await liveAndReloaded(app, async () => {
    await expect(app.plans).toHaveCount(2);
    await expect(app.plans.first()).toContainText('Rejected');
    await app.expectPlan('pending_approval');
    await expect(app.page.getByTestId('plan-diff')).toContainText('Order sugar');
  });
  await app.approve();
  await app.expectPlan('completed');
  expect(await operator.ordered('approve_then_auto', id)).toEqual(['flour', 'butter']);

  const device = await openAs(operator.account);
  await device.goto('/decisions');
  await expect(device.page.getByTestId('decision-row')).toHaveText([
    new RegExp(`Approve.*${operator.account.displayName}.*2 tasks.*Completed`),
    new RegExp(`Reject.*${operator.account.displayName}.*3 tasks.*Skip the sugar.*Rejected`),
  ]);
});
