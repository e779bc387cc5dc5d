import { agentConversationPath } from '../../src/domain/paths.ts';
import { listAgents } from '../../src/raisin/directory.ts';
import { toRecording } from '../../src/raisin/recording.ts';
import { ConsolePage, DEMO_ACCOUNT } from '../../src/testing/index.ts';
import { replay } from '../../src/testing/replay.ts';
import { PLAN_PROMPT } from './support/agents.ts';
import { expect, test } from './support/fixtures.ts';

test('a conversation recorded on this server replays on the mock, with no tool run', async ({
  operator,
  mock,
  page,
}) => {
  const { manager, sql } = operator;
  const path = await operator.ask('approve_then_auto', PLAN_PROMPT);
  await manager.rejectPlan((await operator.card(path, 'pending_approval')).card.planPath, 'Skip the sugar');
  await operator.card(path, 'cancelled');
  await manager.approvePlan((await operator.card(path, 'pending_approval')).card.planPath);
  const [answer] = await operator.answers(path);

  const agent = (await listAgents(sql, [])).find(({ name }) => name === 'approve_then_auto');
  const recording = toRecording(agent, await manager.agentSide.transcript(agentConversationPath(agent.name, path)));
  expect(recording.steps).toMatchObject([
    { type: 'message', text: PLAN_PROMPT },
    { type: 'reject', feedback: 'Skip the sugar' },
    { type: 'approve' },
  ]);
  const rounds = recording.steps.flatMap((step) => step.rounds);
  expect(rounds.filter(({ text }) => text === answer.content)).toHaveLength(1);
  expect(rounds.flatMap(({ toolCalls = [] }) => toolCalls).flatMap(({ outcome }) => outcome ?? [])).toEqual([
    { result: { ordered: 'flour' } },
    { result: { ordered: 'butter' } },
  ]);

  const app = new ConsolePage(page, `${mock.url}/`);
  await app.goto();
  await app.signIn(DEMO_ACCOUNT);
  expect(await replay(app, mock, recording)).toMatchObject({
    reply: answer.content,
    toolRuns: [],
    plans: [{ status: 'cancelled' }, { status: 'completed' }],
  });
});
