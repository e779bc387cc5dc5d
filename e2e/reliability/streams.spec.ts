import { expect, Hold, test } from '../../src/testing/index.ts';
import {
  connection,
  expectLive,
  openPlan,
  openSeededChat,
  returnToTab,
  startAnswer,
  storedTexts,
  watchFor,
} from './support.ts';

const HOUR_MS = 3600_000;

async function expectAnswerOnce(app, mock, id, whole) {
  await expect(app.replies).toHaveText(['Hi', whole]);
  await app.expectIdle();
  await expect(app.chat).not.toContainText(/Working|Reconnecting|Joined mid-answer/);
  expect(storedTexts(mock, id, 'assistant')).toEqual(['Hi', whole]);
}

test('a stream that dies reads "Reconnecting", and then the stored answer shows once', async ({ app, mock }) => {
  const id = await openSeededChat(app, mock);
  const { hold, whole } = await startAnswer(app, mock);
  mock.faults.add({ kind: 'fail-request', request: 'events' });
  mock.faults.add({ kind: 'delay-request', request: 'events' });
  mock.faults.cutStreams();
  await expect(app.chat).toContainText('Reconnecting');
  hold.release();
  await expectAnswerOnce(app, mock, id, whole);
});

test('a stream that goes silent is given up, and the text goes on over a new one', async ({ app, mock, page }) => {
  await page.clock.install();
  const id = await openSeededChat(app, mock);
  const { hold, whole } = await startAnswer(app, mock);
  const reconnect = mock.faults.add({ kind: 'delay-request', request: 'events' });
  mock.faults.stallStreams();
  await page.clock.fastForward('00:21');
  await expect(app.chat).toContainText('Reconnecting');
  reconnect.end();
  await expect(app.chat).toContainText('Working');
  hold.release();
  await expectAnswerOnce(app, mock, id, whole);
});

test('text after a gap in the stream is not joined to the text before it', async ({ app, mock, page }) => {
  const id = await openSeededChat(app, mock);
  const seen = await watchFor(page, { words: ['Do delete'] });
  const holds = [new Hold(), new Hold(), new Hold()];
  mock.script('echo', [{ text: ['Do', holds[0], ' not', holds[1], ' delete it', holds[2], '.'] }]);
  await app.send('Go');
  await expect(app.replies.last()).toHaveText('Do');
  mock.faults.add({ kind: 'cut-stream', eventType: 'text_chunk', times: 1 });
  const reconnect = mock.faults.add({ kind: 'delay-request', request: 'events' });
  holds[0].release();
  await reconnect.struck;
  reconnect.end();
  await expect.poll(() => mock.inspect.openStreams()).toBe(1);
  holds[1].release();
  await expect(app.messages.last()).toContainText(/Joined mid-answer.*delete it/);
  holds[2].release();
  await expectAnswerOnce(app, mock, id, 'Do not delete it.');
  expect(await seen()).toEqual([]);
});

for (const fault of [
  { kind: 'stall-stream', eventType: 'text_chunk' },
  { kind: 'drop-event', eventType: 'done' },
  { kind: 'cut-stream', eventType: 'done' },
]) {
  test(`after ${fault.kind} at ${fault.eventType}, with no word from the socket either, the answer shows once`, async ({
    app,
    mock,
    page,
  }) => {
    await page.clock.install();
    const id = await openSeededChat(app, mock);
    const { hold, whole } = await startAnswer(app, mock);
    mock.faults.add(fault);
    mock.faults.add({ kind: 'drop-node-event' });
    hold.release();
    await mock.idle();
    await page.clock.fastForward(10_000);
    await expectAnswerOnce(app, mock, id, whole);
  });
}

test('repeated, dropped and reordered events and deliveries end in the stored text', async ({ app, mock }) => {
  const id = await openSeededChat(app, mock);
  for (const kind of ['repeat-event', 'repeat-node-event', 'repeat-delivery']) mock.faults.add({ kind });
  mock.faults.add({ kind: 'drop-event', eventType: 'text_chunk', times: 1 });
  mock.faults.add({ kind: 'reorder-event', eventType: 'text_chunk', times: 1 });
  mock.faults.add({ kind: 'reorder-node-event', times: 2 });
  mock.script('echo', [{ text: ['One ', 'two ', 'three ', 'four'] }]);
  await app.send('Go');
  await expectAnswerOnce(app, mock, id, 'One two three four');
  await expect(app.sent).toHaveText(['Hello', 'Go']);
});

test('after a night of sleep mid-answer, the page has the answer and the new work', async ({ app, mock, page }) => {
  await page.clock.install();
  const id = await openSeededChat(app, mock);
  const { hold, whole } = await startAnswer(app, mock);
  mock.faults.stallStreams();
  mock.faults.stallSockets();
  hold.release();
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  await mock.idle();
  mock.faults.expireTokens();
  await page.clock.fastForward(8 * HOUR_MS);
  await returnToTab(page);
  await expectAnswerOnce(app, mock, id, whole);
  await expect(app.navigation).toContainText('1 waiting');
});

test('a backend killed mid-answer reads "Reconnecting", and after its restart the turn ends visibly', async ({
  app,
  mock,
}) => {
  const id = await openSeededChat(app, mock);
  await startAnswer(app, mock);
  await mock.crash();
  await expect(app.chat).toContainText('Reconnecting');
  await expect(connection(app)).toHaveText('Reconnecting');
  await mock.restart();
  await expect(app.chat).toContainText('The agent could not finish');
  await app.expectIdle();
  await expectLive(app);
  await expect(app.replies).toHaveText(storedTexts(mock, id, 'assistant'));
});

test('a backend killed mid-step invents no pause and repeats no tool', async ({ app, mock, page }) => {
  const id = await openPlan(app, mock, 'release-manager');
  const seen = await watchFor(page, { words: ['Paused'], selectors: ['[data-testid=step-continue-button]'] });
  const answer = mock.faults.add({ kind: 'delay-delivery', messageType: 'chat' });
  const tool = mock.holdTool('deploy');
  await app.approve();
  await tool.reached;
  await expect(app.toolCalls).toHaveAttribute('data-status', 'running');
  await mock.restart();
  answer.end();
  await expect(app.chat).toContainText('The agent could not finish');
  await app.expectIdle();
  await expect(app.toolCalls).not.toHaveAttribute('data-status', 'running');
  expect(await seen()).toEqual([]);
  expect(mock.inspect.toolRuns(id)).toHaveLength(1);
});

test('a step that goes silent reads "No activity", never "Paused"', async ({ app, mock, page }) => {
  await page.clock.install();
  await openPlan(app, mock, 'release-manager');
  const seen = await watchFor(page, { words: ['Paused'] });
  const tool = mock.holdTool('deploy');
  await app.approve();
  await expect(app.toolCalls).toHaveAttribute('data-status', 'running');
  await expect(app.tasksWithStatus('in_progress')).toHaveCount(1);
  await page.clock.fastForward(180_000);
  await expect(app.chat).toContainText('No activity since');
  await expect(app.chat).not.toContainText('Working');
  expect(await seen()).toEqual([]);
  tool.release();
  await expect(app.continueButton).toBeVisible();
});

test('a step pause is found with no stream at all', async ({ app, mock }) => {
  await openPlan(app, mock, 'release-manager');
  mock.faults.add({ kind: 'drop-event' });
  await app.approve();
  await expect(app.continueButton).toBeVisible();
  await app.expectIdle();
});

test('a reload mid-answer ends with the stored text, once', async ({ app, mock, page }) => {
  const id = await openSeededChat(app, mock);
  const { hold, whole } = await startAnswer(app, mock);
  await page.reload();
  await expect(app.chat).toContainText('Working');
  hold.release();
  await expectAnswerOnce(app, mock, id, whole);
});

test('switching between two streaming conversations keeps each answer in its own', async ({ app, mock }) => {
  const apples = await openSeededChat(app, mock);
  const first = await startAnswer(app, mock, 'Apples', ' are red.');
  const pears = await openSeededChat(app, mock);
  const second = await startAnswer(app, mock, 'Pears', ' are green.');
  first.hold.release();
  await expect.poll(() => storedTexts(mock, apples, 'assistant')).toHaveLength(2);
  await expect(app.replies).toHaveText(['Hi', 'Pears']);
  await app.openChat(apples);
  second.hold.release();
  await mock.idle();
  await expectAnswerOnce(app, mock, apples, first.whole);
  await app.openChat(pears);
  await expectAnswerOnce(app, mock, pears, second.whole);
});

test('an empty queue is not called clear while the server is down', async ({ app, mock, page }) => {
  await expect(page.getByText('All clear')).toBeVisible();
  await mock.crash();
  await expect(page.getByText('The queue is not known')).toBeVisible();
  await mock.restart();
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  await expect(app.approvalRows).toHaveCount(1);
});

for (const [what, strike, wait] of [
  ['goes silent', (faults) => faults.stallSockets(), '00:30'],
  ['loses its events', (faults) => faults.add({ kind: 'drop-node-event' }), '05:00'],
]) {
  test(`a new plan reaches the queue though the socket ${what}`, async ({ app, mock, page }) => {
    await page.clock.install();
    await page.reload();
    await expectLive(app);
    strike(mock.faults);
    mock.seed.conversation({ agent: 'shift-planner', plan: true });
    await page.clock.fastForward(wait);
    await expect(async () => {
      await page.clock.fastForward('00:10');
      await expect(app.approvalRows).toHaveCount(1, { timeout: 1500 });
    }).toPass({ timeout: 12_000 });
  });
}

test('a plan that is interrupted while it is selected shows the failure and Retry beside its tasks', async ({
  app,
  mock,
}) => {
  mock.seed.conversation({ agent: 'release-manager', plan: true });
  const hold = mock.holdTool('deploy');
  await app.approvalRows.first().click();
  await app.approve();
  await hold.reached;
  await mock.restart();
  await expect(app.approvalRows).toHaveAttribute('data-kind', 'failed');
  await expect(app.tasks.first()).toContainText('Started, not finished');
  await expect(app.plan.getByRole('button', { name: /^Retry from/ })).toBeVisible();
  await expect(app.approvalRows.locator('[aria-current]')).toHaveCount(1);
});
