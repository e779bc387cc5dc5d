import { DEMO_ACCOUNT, expect, TEAMMATE_ACCOUNT, test } from '../src/testing/index.ts';
import { button, downloadFrom, draft, expectShown, link, seedPlans, text } from './test-support/flows.ts';

const rowsOf = ({ page }) => page.getByTestId('decision-row');
const REJECTED = /Release.*Rejectdemo@example\.com · .* · Release Manager · 2 tasksNot on a FridayRejected/;
const APPROVED = /Rota.*Approvedemo@example\.com · .* · Shift Planner · 2 tasksCompleted/;

async function approveOneAndRejectOne(app, mock) {
  const [rota] = seedPlans(mock, ['Rota']);
  await expectShown(app, 'Rota');
  seedPlans(mock, ['Release'], 'release-manager');
  await app.approve();
  await expectShown(app, 'Release');
  await app.reject('Not on a Friday');
  await app.goto('/decisions');
  await expect(rowsOf(app)).toHaveText([REJECTED, APPROVED]);
  return rota;
}

test('the log says who decided what and how it ended, on any of the user’s devices', async ({ app, mock, openAs }) => {
  await approveOneAndRejectOne(app, mock);
  const device = await openAs(DEMO_ACCOUNT);
  await device.goto('/decisions');
  await expect(rowsOf(device)).toHaveText([REJECTED, APPROVED]);
  await button(device, /^Rota/).click();
  await expect(rowsOf(device).getByRole('listitem')).toHaveText(['Prepare Rota', 'Finish Rota']);
  await link(device, 'Open chat').click();
  await device.expectPlan('completed');

  const teammate = await openAs(TEAMMATE_ACCOUNT);
  await teammate.goto('/decisions');
  await expect(text(teammate, 'No decisions in this period')).toBeVisible();
});

test('each filter narrows the log, and an export holds what is shown', async ({ app, page, mock }) => {
  await approveOneAndRejectOne(app, mock);
  for (const [name, option, row] of [
    ['Agent', 'Shift Planner', APPROVED],
    ['Decision', 'Reject', REJECTED],
    ['Outcome', 'Completed', APPROVED],
  ]) {
    const filter = page.getByRole('combobox', { name });
    await filter.selectOption({ label: option });
    await expect(rowsOf(app)).toHaveText([row]);
    await filter.selectOption('');
  }
  await page.getByRole('searchbox').fill('friday');
  await expect(rowsOf(app)).toHaveText([REJECTED]);
  expect(JSON.parse((await downloadFrom(app, 'Export JSON')).content)).toMatchObject({
    version: 1,
    decisions: [
      {
        action: 'reject',
        decidedBy: DEMO_ACCOUNT.email,
        feedback: 'Not on a Friday',
        tasks: [{ title: 'Prepare Release' }, { title: 'Finish Release' }],
        outcome: 'rejected',
      },
    ],
  });
});

test('a decision outlives its conversation', async ({ app, mock }) => {
  const { id } = await approveOneAndRejectOne(app, mock);
  await app.openChat(id);
  await button(app, 'Delete conversation').click();
  await button(app, 'Delete').click();
  await expect(text(app, 'Chat with an agent')).toBeVisible();
  await app.goto('/decisions');
  await expect(rowsOf(app)).toHaveText([REJECTED, /Rota.*Approve.*Conversation deleted/]);
});

test('an open log follows a plan to its end', async ({ app, mock, openTab }) => {
  const hold = mock.holdTool('publish-rota');
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  const log = await openTab('/decisions');
  await expect(text(log, 'No decisions in this period')).toBeVisible();
  await app.approve();
  await expect(rowsOf(log)).toHaveText([/In progress$/]);
  hold.release();
  await expect(rowsOf(log)).toHaveText([/Completed$/]);
});

test('the CSV opens in Excel, and no cell runs as a formula', async ({ app, mock }) => {
  const { id } = mock.seed.conversation({ agent: 'shift-planner', plan: draft('=1+1', 'Café, "au lait"', '@home') });
  await app.reject('-2+3\nsecond line');
  await app.goto('/decisions');
  await expect(rowsOf(app)).toHaveText([/Rejected$/]);
  const { name, content } = await downloadFrom(app, 'Export CSV');
  const [header, row, ...rest] = content.split('\r\n');
  expect(name).toMatch(/^decisions-[\d-]+\.csv$/);
  expect(header).toMatch(/^\uFEFF"Time \(UTC\)","Decided by",/);
  expect(row.replace(/^"[\d-]{10} [\d:]{8}",/, '')).toBe(
    `"demo@example.com","reject","shift-planner","'=1+1","'-2+3\nsecond line","1. Café, ""au lait""\n2. @home","Rejected",,"${id}"`,
  );
  expect(rest).toEqual(['']);
});
