import { DEMO_ACCOUNT, expect, test } from '../../src/testing/index.ts';
import { alert, button, decisionsApplied, NOT_CONFIRMED_AFTER_MS, openPlan, watchFor } from './support.ts';

const APPROVE = '[data-testid=plan-approve]';

async function expectRanOnce(app, mock, id) {
  await app.expectPlan('completed');
  await expect(app.plan).toContainText('Approved');
  await mock.idle();
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
  expect(mock.inspect.toolRuns(id)).toHaveLength(4);
}

for (const [moment, fault] of [
  ['the note has arrived', { kind: 'delay-request', request: 'insertMessage', times: 1 }],
  ['the job is queued', { kind: 'delay-request', request: 'invoke', times: 1 }],
  ['the receipt has come', { kind: 'delay-reply', request: 'invoke', times: 1 }],
  ['the job has run', { kind: 'delay-job' }],
]) {
  test(`Approve is never offered again after a reload before ${moment}, nor after`, async ({ app, mock, page }) => {
    const id = await openPlan(app, mock);
    const held = mock.faults.add(fault);
    await app.approve();
    await held.struck;
    const seen = await watchFor(page, { selectors: [APPROVE] });
    await page.reload();
    await expect(app.plan).toHaveAttribute('data-decision', /sending|accepted|confirmed/);
    held.end();
    await expectRanOnce(app, mock, id);
    await page.reload();
    await expectRanOnce(app, mock, id);
    expect(await seen()).toEqual([]);
  });
}

test('another device does not offer a plan whose approval is on its way', async ({ app, mock, openAs }) => {
  const id = await openPlan(app, mock);
  const device = await openAs(DEMO_ACCOUNT);
  const job = mock.faults.add({ kind: 'delay-job' });
  await app.approve();
  await job.struck;
  await expect(device.approvalRows).toContainText('Waiting for the server');
  const seen = await watchFor(device.page, { selectors: [APPROVE] });
  await device.openChat(id);
  // The plan then loads before the note that says it is decided.
  mock.faults.add({ kind: 'delay-reply', request: 'notesSince', ms: 700 });
  await device.page.reload();
  await expect(device.plan).toHaveAttribute('data-decision', /accepted|unconfirmed/);
  job.end();
  await expectRanOnce(device, mock, id);
  expect(await seen()).toEqual([]);
});

test('a job that fails after its receipt reads "Failed" with the reason, also after a reload', async ({
  app,
  mock,
  page,
}) => {
  const id = await openPlan(app, mock);
  const seen = await watchFor(page, { words: ['Approved'] });
  mock.faults.add({ kind: 'fail-job', message: 'The disk is full.', times: 1 });
  await app.approve();
  await expect(alert(app)).toContainText(/Failed.*The disk is full\./);
  await page.reload();
  await expect(alert(app)).toContainText(/Failed.*The disk is full\./);
  expect(await seen()).toEqual([]);
  expect(decisionsApplied(mock, id)).toEqual([]);
  await app.approve();
  await expectRanOnce(app, mock, id);
});

test('a failure that comes after the queue has moved on is told, and shows on its row', async ({ app, mock, page }) => {
  mock.seed.conversations(Array(2).fill({ agent: 'shift-planner', plan: true }));
  const job = mock.faults.add({ kind: 'delay-job' });
  mock.faults.add({ kind: 'fail-job' });
  await app.approvalRows.first().click();
  await expect(app.approveButton).toBeVisible();
  const address = page.url();
  await app.approve();
  await expect(page).not.toHaveURL(address);
  job.end();
  await expect(app.approvalRows.filter({ hasText: 'Failed' })).toHaveCount(1);
  await expect(app.navigation).toContainText('2 waiting');
  await expect(page.getByTestId('announcer')).toContainText('Failed: the approval of');
  await button(app, 'Open').click();
  await expect(page).toHaveURL(address);
});

test('a rejection whose job fails gives its feedback back', async ({ app, mock, page }) => {
  await openPlan(app, mock);
  mock.faults.add({ kind: 'fail-job', times: 1 });
  await app.reject('Leave Sunday free');
  await expect(alert(app)).toContainText('Failed');
  await expect(page.getByTestId('plan-reject-feedback')).toHaveValue('Leave Sunday free');
});

test('half-written feedback stays on screen when the plan is approved elsewhere', async ({
  app,
  mock,
  openTab,
  page,
}) => {
  const id = await openPlan(app, mock);
  const other = await openTab(`/chat/${id}`);
  await expect(other.approveButton).toBeVisible();
  await app.rejectButton.click();
  await page.getByTestId('plan-reject-feedback').fill('Leave Sunday free');
  await other.approve();
  await expect(app.plan).toContainText(/Your feedback was not sent.*Leave Sunday free/);
});

for (const [what, faults] of [
  ['the job never runs', [{ kind: 'delay-job' }]],
  ['the request is lost', [{ kind: 'fail-request', request: 'invoke' }]],
  ['the receipt is lost', [{ kind: 'lose-reply', request: 'invoke' }, { kind: 'delay-job' }]],
  ['no reply ever comes', [{ kind: 'delay-request', request: 'invoke' }]],
  ['the note is stored but its reply is lost', [{ kind: 'lose-reply', request: 'insertMessage' }]],
]) {
  test(`"Not confirmed", with a safe retry, when ${what}`, async ({ app, mock, page }) => {
    await page.clock.install();
    const id = await openPlan(app, mock);
    const seen = await watchFor(page, { words: ['Approved'] });
    const active = faults.map((fault) =>
      mock.faults.add({ ...fault, ...(fault.request === 'invoke' && { times: 1 }) }),
    );
    await app.approve();
    await active[0].struck;
    if (what === 'the job never runs') await expect(app.plan).toHaveAttribute('data-decision', 'accepted');
    if (faults[0].kind.startsWith('delay')) await page.clock.fastForward(NOT_CONFIRMED_AFTER_MS * 2);
    await expect(alert(app)).toContainText('Not confirmed');
    await expect(app.approveButton).toBeHidden();
    expect(await seen()).toEqual([]);

    // The first attempt is let through only after the second is out, so the server gets both.
    if (faults[0].request === 'insertMessage') active[0].end();
    await button(app, 'Retry').click();
    await expect(app.plan).toHaveAttribute('data-decision', /accepted|confirmed/);
    mock.faults.clear();
    await expectRanOnce(app, mock, id);
  });
}

test('an approval whose receipt is lost but which took effect reads "Approved"', async ({ app, mock }) => {
  const id = await openPlan(app, mock);
  mock.faults.add({ kind: 'lose-reply', request: 'invoke' });
  await app.approve();
  await expectRanOnce(app, mock, id);
});

test('Approve while offline says that nothing was sent, and is not sent later by itself', async ({
  app,
  mock,
  context,
  page,
}) => {
  const id = await openPlan(app, mock);
  await context.setOffline(true);
  await app.approve();
  await expect(alert(app)).toContainText(/Failed.*Nothing was sent/);
  await context.setOffline(false);
  await page.reload();
  await expect(app.approveButton).toBeVisible();
  expect(mock.inspect.notes()).toEqual([]);
  await app.approve();
  await expectRanOnce(app, mock, id);
});

test('an approval that failed offline works at the next press, without a reload', async ({ app, mock, context }) => {
  const id = await openPlan(app, mock);
  await context.setOffline(true);
  await app.approve();
  await expect(alert(app)).toContainText('Nothing was sent');
  await context.setOffline(false);
  await app.approve();
  await expectRanOnce(app, mock, id);
});
