import { expect, test } from '../../src/testing/index.ts';

test('without the execute grant, Approve names the grant, and works once it is given', async ({ app, chat, mock }) => {
  await chat('shift-planner', 'Plan the week');
  const denial = mock.faults.add({ kind: 'deny', right: 'execute' });
  await app.approve();
  await expect(app.plan).toContainText('grant "execute" on "lib/raisin/ai/plan-approval-handler"');
  await app.expectPlan('pending_approval');

  denial.end();
  await app.approve();
  await app.expectPlan('completed');
});
