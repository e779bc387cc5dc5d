import { isUserText } from '../../src/domain/message.ts';
import { agentConversationPath, chatsFolder } from '../../src/domain/paths.ts';
import { readDelivery } from '../../src/raisin/outgoing.ts';
import { Sql } from '../../src/raisin/sql.ts';
import { PLAN_PROMPT } from './support/agents.ts';
import { expect, knownFault, test } from './support/fixtures.ts';

test('no round of a finished turn still counts as running', async ({ operator }) => {
  const path = await operator.ask('automatic', 'Buy salt');
  await operator.answers(path);
  const isStalled = await operator.manager.agentSide.isStalled(agentConversationPath('automatic', path));
  knownFault('0.1.16', 'a round that called tools stays at "ready_for_model", and later messages queue behind it');
  expect(isStalled).toBe(false);
});

test('an edited card has a later updated_at', async ({ operator }) => {
  const path = await operator.ask('manual', PLAN_PROMPT);
  const proposed = await operator.card(path, 'pending_approval');
  await operator.manager.approvePlan(proposed.card.planPath);
  const approved = await operator.card(path, 'in_progress');
  knownFault('0.1.16', 'the column keeps its first value, so the console reads open cards by status');
  expect(approved.revisedAt).toBeGreaterThan(proposed.revisedAt);
});

test('a message that is only a timestamp is stored as typed', async ({ operator }) => {
  const [stored] = await operator.waitFor(await operator.ask('echo', '2026-05-04T09:15:00Z'), isUserText);
  knownFault('0.1.16', 'it is parsed as a date and comes back with "+00:00" for "Z"');
  expect(stored.content).toBe('2026-05-04T09:15:00Z');
});

test('a message that holds "GRAPH_TABLE(" is delivered', async ({ operator }) => {
  const { manager, client } = operator;
  const { conversationPath } = await manager.create({ participant: '/agents/echo' });
  await manager.createUserMessage(conversationPath, 'What is GRAPH_TABLE(x)?', 'graph');
  await expect
    .poll(() => readDelivery(client, 'graph'))
    .toMatchObject({ status: 'delivered', content: 'What is GRAPH_TABLE(x)?' });
  knownFault('0.1.16', "the delivery job's own SQL fails to parse, and it marks the message delivered all the same");
  expect((await manager.getMessages(conversationPath)).filter(isUserText)).toHaveLength(1);
});

test('a model call leaves a cost record', async ({ operator }) => {
  const path = await operator.ask('echo', 'Hello');
  await operator.answers(path);
  const records = await operator.manager.agentSide.tokenUse(agentConversationPath('echo', path));
  knownFault('0.1.16', 'the "ai" workspace does not allow nodes of type raisin:AICostRecord');
  expect(records).toHaveLength(1);
});

test('a token that is no longer valid reads nothing', async ({ operator }) => {
  await operator.answers(await operator.ask('echo', 'Hello'));
  const signedOut = new Sql(operator.http, { token: async () => 'expired', renew: async () => {} });
  const rows = await signedOut.peek('conversations', [chatsFolder(operator.user.home)]);
  knownFault('0.1.16', 'reads without a valid token are not filtered; keep this release off untrusted networks');
  expect(rows).toEqual([]);
});
