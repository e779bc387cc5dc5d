import { DEMO_ACCOUNT, expect, Hold, test } from '../../src/testing/index.ts';
import { alert, button, decisionsApplied, openPlan, storedTexts } from './support.ts';

const SLOW_REPLY_MS = 2000;

async function expectPausedAfter(apps, mock, id, steps) {
  for (const app of apps) {
    await expect(app.tasksWithStatus('completed')).toHaveCount(steps);
    await expect(app.continueButton).toBeVisible();
  }
  await mock.idle();
  expect(mock.inspect.toolRuns(id)).toHaveLength(steps);
}

async function openPause(app, mock) {
  const id = await openPlan(app, mock, 'release-manager');
  await app.approve();
  await expectPausedAfter([app], mock, id, 1);
  return id;
}

async function openSame(openTab, id) {
  const tab = await openTab(`/chat/${id}`);
  await expect(tab.approveButton.or(tab.continueButton)).toBeVisible();
  return tab;
}

/** Both act before either request reaches the server, so neither can know of the other. */
async function race(mock, request, first, second) {
  const held = [];
  for (const act of [first, second]) {
    held.push(mock.faults.add({ kind: 'delay-request', request, times: 1 }));
    await act();
    await held.at(-1).struck;
  }
  return held;
}

test('a double click on Approve is one decision', async ({ app, mock }) => {
  const id = await openPlan(app, mock, 'release-manager');
  for (const request of ['insertMessage', 'invoke'])
    mock.faults.add({ kind: 'delay-reply', request, ms: SLOW_REPLY_MS });
  await app.approveButton.dblclick();
  await expectPausedAfter([app], mock, id, 1);
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
  expect(mock.inspect.statements().filter(({ name }) => name === 'invoke')).toHaveLength(1);
});

test('a double click on Continue runs one task', async ({ app, mock }) => {
  const id = await openPause(app, mock);
  mock.faults.add({ kind: 'delay-reply', request: 'insertMessage', ms: SLOW_REPLY_MS });
  await app.continueButton.dblclick();
  await expectPausedAfter([app], mock, id, 2);
  expect(storedTexts(mock, id, 'user')).toHaveLength(1);
});

test('two presses that land before the page has drawn the first are one decision and one step', async ({
  app,
  mock,
}) => {
  const id = await openPlan(app, mock, 'release-manager');
  const pressTwice = (element) => [element.click(), element.click()];
  await app.approveButton.evaluate(pressTwice);
  await expectPausedAfter([app], mock, id, 1);
  await app.continueButton.evaluate(pressTwice);
  await expectPausedAfter([app], mock, id, 2);
  expect(mock.inspect.statements().filter(({ name }) => name === 'invoke')).toHaveLength(1);
});

test('Approve in two tabs is one decision, and neither is told that it lost', async ({ app, mock, openTab }) => {
  const id = await openPlan(app, mock, 'release-manager');
  const other = await openSame(openTab, id);
  mock.faults.add({ kind: 'delay-reply', request: 'invoke', ms: SLOW_REPLY_MS });
  for (const held of await race(
    mock,
    'insertMessage',
    () => app.approve(),
    () => other.approve(),
  ))
    held.end();
  await expectPausedAfter([app, other], mock, id, 1);
  expect(mock.inspect.statements().filter(({ name }) => name === 'invoke')).toHaveLength(1);
  for (const tab of [app, other]) await expect(tab.plan).toHaveAttribute('data-decision', 'confirmed');
});

test('Continue in two tabs runs one task', async ({ app, mock, openTab }) => {
  const id = await openPause(app, mock);
  const other = await openSame(openTab, id);
  mock.faults.add({ kind: 'delay-reply', request: 'insertMessage', ms: SLOW_REPLY_MS });
  for (const held of await race(
    mock,
    'insertMessage',
    () => app.continue(),
    () => other.continue(),
  ))
    held.end();
  await expectPausedAfter([app, other], mock, id, 2);
  expect(storedTexts(mock, id, 'user')).toHaveLength(1);
});

test('Continue on a device that missed the last step runs nothing', async ({ app, mock, openAs }) => {
  const id = await openPause(app, mock);
  const behind = await openAs(DEMO_ACCOUNT);
  await behind.openChat(id);
  await expect(behind.continueButton).toBeVisible();
  mock.faults.add({ kind: 'drop-node-event' });
  const reads = new Hold();
  await behind.page.route('**/api/sql/*', (route) => reads.wait().then(() => route.continue()));
  await app.continue();
  await expectPausedAfter([app], mock, id, 2);
  await expect(behind.tasksWithStatus('completed')).toHaveCount(1);
  await behind.continue();
  reads.release();
  await expectPausedAfter([behind], mock, id, 2);
});

test('text typed into a pause is kept when Continue in another tab takes the step', async ({ app, mock, openTab }) => {
  const id = await openPause(app, mock);
  const other = await openSame(openTab, id);
  const type = () => other.send('Skip the changelog').then(() => other.confirmSend());
  const [winner, loser] = await race(mock, 'insertMessage', () => app.continue(), type);
  winner.end();
  await expectPausedAfter([app], mock, id, 2);
  loser.end();
  await expect(alert(other)).toContainText('had already moved on');
  await expect(other.sent.last()).toHaveText('Skip the changelog');
  await expectPausedAfter([other], mock, id, 2);
});

test('text that failed to send in a pause is kept when Continue is pressed instead', async ({ app, mock, page }) => {
  const id = await openPause(app, mock);
  const down = mock.faults.add({ kind: 'fail-request', request: 'insertMessage' });
  await app.send('Skip the changelog');
  await app.confirmSend();
  await expect(button(app, 'Discard')).toBeVisible();
  down.end();
  await app.continue();
  await expectPausedAfter([app], mock, id, 2);
  await page.reload();
  await expect(app.sent.last()).toHaveText('Skip the changelog');
  expect(storedTexts(mock, id, 'user')).toEqual(['continue']);
});

test('text typed after a Continue that failed takes the step in its place', async ({ app, mock }) => {
  const id = await openPause(app, mock);
  const down = mock.faults.add({ kind: 'fail-request', request: 'insertMessage' });
  await app.continue();
  await expect(app.chat).toContainText(/Not confirmed as sent.*Pressing Continue again is safe/);
  down.end();
  await app.send('Skip the changelog');
  await app.confirmSend();
  await expectPausedAfter([app], mock, id, 2);
  expect(storedTexts(mock, id, 'user')).toEqual(['Skip the changelog']);
  await expect(alert(app)).toHaveCount(0);
});

test('Run on a manual task in two tabs runs it once', async ({ app, mock, openTab }) => {
  const id = await openPlan(app, mock, 'migration-advisor');
  const other = await openSame(openTab, id);
  await app.approve();
  await app.expectPlan('in_progress');
  const [first, second] = [app, other].map((tab) => () => tab.runTask(/^1\./));
  for (const held of await race(mock, 'insertMessage', first, second)) held.end();
  for (const tab of [app, other]) {
    await expect(tab.tasksWithStatus('completed')).toHaveCount(1);
    await tab.expectIdle();
  }
  await mock.idle();
  expect([mock.inspect.toolRuns(id).length, storedTexts(mock, id, 'user').length]).toEqual([1, 1]);
});

for (const notes of ['allowed', 'denied']) {
  for (const [winner, status, told] of [
    [
      'approve',
      'completed',
      /Your rejection was not applied.*approved elsewhere.*Your feedback was not sent.*Too costly/,
    ],
    ['reject', 'cancelled', /Your approval was not applied.*(rejected|cancelled) elsewhere/],
  ]) {
    test(`one tab approves while another rejects, ${winner} wins, notes ${notes}`, async ({ app, mock, openTab }) => {
      if (notes === 'denied') mock.faults.add({ kind: 'deny', right: 'write-notes' });
      const id = await openPlan(app, mock);
      const other = await openSame(openTab, id);
      if (winner === 'reject') mock.script('shift-planner', [{ text: 'Understood.' }]);
      const request = notes === 'denied' ? 'invoke' : 'insertMessage';
      const held = await race(
        mock,
        request,
        () => app.approve(),
        () => other.reject('Too costly'),
      );
      if (winner === 'reject') held.reverse();
      held[0].end();
      await expect.poll(() => decisionsApplied(mock, id)).toEqual([winner]);
      held[1].end();

      const [won, lost] = winner === 'approve' ? [app, other] : [other, app];
      for (const tab of [won, lost]) await tab.expectPlan(status);
      await expect(won.plan).toHaveAttribute('data-decision', 'confirmed');
      await expect(lost.plan).toContainText(told);
      await mock.idle();
      expect(decisionsApplied(mock, id)).toEqual([winner]);
      expect(mock.inspect.toolRuns(id)).toHaveLength(winner === 'approve' ? 4 : 0);
    });
  }
}

test('of two rejections with different feedback, the one that lost keeps its text', async ({ app, mock, openTab }) => {
  const id = await openPlan(app, mock);
  const other = await openSame(openTab, id);
  mock.script('shift-planner', [{ text: 'Understood.' }]);
  const held = await race(
    mock,
    'insertMessage',
    () => app.reject('Too costly'),
    () => other.reject('Too late'),
  );
  held[0].end();
  await other.expectPlan('cancelled');
  held[1].end();
  await expect(other.plan).toContainText(/Your rejection was not applied.*Your feedback was not sent.*Too late/);
  expect(mock.inspect.planActions(id).map(({ feedback }) => feedback)).toEqual(['Too costly']);
});
