import { expect, test } from 'vitest';
import { postMessage } from './outgoing.ts';

const reply = (properties) => ({ id: 'r', path: '/r', created_at: '2026-05-04T09:15:00+00:00', properties });
const midTurn = reply({ dispatch_phase: 'awaiting_results', finish_reason: 'tool_calls' });
const ended = reply({ dispatch_phase: 'terminal', finish_reason: 'stop' });

async function propertiesSent(rows, recipientId = 'agent:buyer') {
  let sent: object;
  const sql = {
    peek: async (name) => rows[name] ?? [],
    insert: async (_name, _path, properties) => (sent = properties),
  };
  const message = { clientId: 'c', conversationPath: '/users/mira/inbox/chats/chat-1', recipientId, content: 'Go on' };
  await postMessage({ sql, user: { id: 'u', home: '/users/mira' } }, message);
  return sent;
}

test('a message skips the queue when the turn has ended but the server still counts a round as running', async () => {
  const rows = { unfinishedAgentReply: [midTurn], latestAgentReply: [ended] };
  expect(await propertiesSent(rows)).toMatchObject({ is_system_generated: true, role: 'user' });
  expect(await propertiesSent(rows, 'a-colleague')).not.toHaveProperty('is_system_generated');
});

test.each([
  ['a turn is really running', { unfinishedAgentReply: [midTurn], latestAgentReply: [midTurn] }],
  ['the server has closed every round', { latestAgentReply: [ended] }],
  ["the agent's side is not readable", {}],
])('a message takes its turn when %s', async (_, rows) => {
  expect(await propertiesSent(rows)).not.toHaveProperty('is_system_generated');
});
