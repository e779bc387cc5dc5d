import { expect, TEAMMATE_ACCOUNT, test } from '../../src/testing/index.ts';

test.describe('with scripted turns', () => {
  test.use({ turns: { echo: [{ text: 'From the script' }, { error: 'Out of credit' }] } });

  test('chat gives each scripted round in turn, and then the agent answers itself', async ({ chat }) => {
    expect(await chat('echo', 'One')).toMatchObject({ reply: 'From the script', error: undefined });
    expect((await chat('echo', 'Two')).error).toContain('Out of credit');
    expect((await chat('echo', 'Three')).reply).toBe('Three');
  });
});

test('another tab shares the session, and another user has a queue of their own', async ({ chat, openTab, openAs }) => {
  const { reply, plans } = await chat('shift-planner', 'Plan the week');
  expect({ reply, plans }).toMatchObject({ reply: undefined, plans: [{ status: 'pending_approval' }] });
  await expect((await openTab()).approvalRows).toHaveCount(1);

  const teammate = await openAs(TEAMMATE_ACCOUNT);
  await teammate.startChat('release-manager', 'Plan the release');
  await teammate.goto('/approvals');
  await expect(teammate.approvalRows).toHaveText([/Release Manager/]);
});

test('an uncaught error in any tab fails the test', async ({ openTab, pageErrors }) => {
  const { page } = await openTab();
  await page.evaluate(() => reportError(new Error('Uncaught on purpose')));
  await expect.poll(() => pageErrors).toHaveLength(1);
  test.fail();
});

const setTask = (task_id, status) => ({ toolCalls: [{ name: 'update-task', arguments: { task_id, status } }] });
const doTask = (number) => [
  setTask(number, 'in_progress'),
  { toolCalls: [{ name: 'water', arguments: { bed: number }, outcome: { result: { litres: 5 } } }] },
  setTask(number, 'completed'),
  { text: `Bed ${number} is watered.` },
];
const proposal = {
  type: 'message',
  text: 'Water the garden',
  rounds: [
    { toolCalls: [{ name: 'create-plan', arguments: { title: 'Water', tasks: [{ title: 'A' }, { title: 'B' }] } }] },
  ],
};
const recordingOf = (mode, ...steps) => ({
  format: 'countersign-recording',
  version: 1,
  agent: { name: 'gardener', title: 'Gardener', mode },
  steps: [proposal, ...steps],
});

test('a replay waits at each gate of a step-by-step plan, and runs no tool', async ({ app, replay }) => {
  const steps = [
    { type: 'approve', rounds: doTask(1) },
    { type: 'message', text: 'Go on, gently', rounds: doTask(2) },
  ];
  const gates = [app.composer, app.approveButton, app.continueButton];
  const passed = [];
  const result = await replay(recordingOf('step_by_step', ...steps), {
    async beforeStep({ type }, index) {
      await expect(gates[index]).toBeEnabled();
      passed.push(type);
    },
  });
  expect(passed).toEqual(['message', 'approve', 'message']);
  expect(result).toMatchObject({ reply: 'Bed 2 is watered.', toolRuns: [], plans: [{ status: 'completed' }] });
});

test('a replay runs the same task of a manual plan', async ({ replay }) => {
  const run = { type: 'message', text: 'Run task 2: B', rounds: doTask(2) };
  const { plans } = await replay(recordingOf('manual', { type: 'approve', rounds: [] }, run));
  expect(plans).toMatchObject([{ tasks: [{ status: 'pending' }, { status: 'completed' }] }]);
});

test('a replay that runs out of recorded rounds fails and names the step', async ({ replay }) => {
  const cutShort = recordingOf('approve_then_auto', { type: 'approve', rounds: doTask(1).slice(0, 1) });
  await expect(replay(cutShort)).rejects.toThrow('step 2 goes as recorded');
});
