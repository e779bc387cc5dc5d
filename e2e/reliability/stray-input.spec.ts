import { DEMO_ACCOUNT, expect, test } from '../../src/testing/index.ts';
import { button, decisionsApplied, openPlan } from './support.ts';

const SENTENCE = 'just ask Kai about a rota, and call me back';

async function openFirstOfTwo(app, mock) {
  const seeded = mock.seed.conversations(Array(2).fill({ agent: 'shift-planner', plan: true }));
  await app.approvalRows.first().click();
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  const first = seeded.find(({ id }) => app.page.url().includes(id));
  return [first.id, seeded.find((other) => other !== first).id];
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

test.use({ viewport: { width: 1440, height: 900 } });

test('the queue does not move on from under a message that is being typed', async ({ app, mock, page }) => {
  const [first, second] = await openFirstOfTwo(app, mock);
  const receipt = mock.faults.add({ kind: 'delay-request', request: 'invoke' });
  await app.approve();
  await app.composer.click();
  await page.keyboard.type('Please ');
  receipt.end();
  await expect(page.getByTestId('announcer')).toContainText('Approval sent');
  await page.keyboard.type(SENTENCE, { delay: 30 });
  await expect(app.composer).toHaveValue(`Please ${SENTENCE}`);
  expect([page.url().includes(first), decisionsApplied(mock, second)]).toEqual([true, []]);
});

test('typing on into a field that has gone sets off no shortcut', async ({ app, mock, page, openAs }) => {
  const [first, second] = await openFirstOfTwo(app, mock);
  const other = await openAs(DEMO_ACCOUNT);
  await other.openChat(first);
  await page.keyboard.press('r');
  await page.keyboard.type('No, ');
  await other.approve();
  await expect(page.getByText('Your feedback was not sent')).toBeVisible();
  await page.keyboard.type(SENTENCE, { delay: 30 });
  expect([page.url().includes(first), decisionsApplied(mock, second)]).toEqual([true, []]);
  await page.keyboard.press('Escape');
  await page.keyboard.press('k');
  await expect(page).toHaveURL(new RegExp(second));
});

test('a slow second click on Approve does not approve the next plan', async ({ app, mock, page }) => {
  const [first, second] = await openFirstOfTwo(app, mock);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  const spot = await centreOf(app.approveButton);
  await page.mouse.click(...spot);
  await expect(page).toHaveURL(new RegExp(second));
  await expect(app.approveButton).toBeVisible();
  await page.clock.runFor(700);
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  await page.mouse.click(...spot);
  await expect(app.plan).not.toHaveAttribute('data-decision');
  await mock.idle();
  expect([first, second].map((id) => decisionsApplied(mock, id))).toEqual([['approve'], []]);
});

test('after "Stop agent", the task says that it was started, and a second tap does not run it again', async ({
  app,
  mock,
  page,
}) => {
  const id = await openPlan(app, mock, 'release-manager');
  const hold = mock.holdTool('deploy');
  await app.approve();
  await hold.reached;
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  await button(app, 'Stop agent').click();
  await expect(app.tasks.first()).toContainText('Started, not finished');
  await expect(app.chat).toContainText('Some of it may have taken effect');
  await app.continueButton.click({ force: true });
  await expect(app.continueButton).toBeVisible();
  hold.release();
  await mock.idle();
  expect(mock.inspect.toolRuns(id)).toHaveLength(1);
});

test('Ctrl+Enter sends the rejection from a note on a task', async ({ app, mock, page }) => {
  const id = await openPlan(app, mock);
  await app.rejectButton.click();
  await button(app, 'Add a note on task 1').click();
  await page.keyboard.type('Drop it');
  await page.keyboard.press('Control+Enter');
  await expect.poll(() => mock.inspect.planActions(id)[0]?.feedback).toContain('Drop it');
});
