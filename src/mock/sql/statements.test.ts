import { expect, it } from 'vitest';
import { statements } from '../../raisin/statements.ts';
import { LIMITS } from '../limits.ts';
import { FUTURE, PAST, startSignedIn } from '../test-support/client.ts';

const turns = (count) =>
  Array.from({ length: count }, (_, index) => ({ role: index % 2 ? 'assistant' : 'user', text: `${index}` }));
const texts = (rows) => rows.map(({ properties }) => properties.body.content);

it('pages history and reads deltas by exclusive cursors, in any RFC 3339 spelling', async () => {
  const { mock, client } = await startSignedIn();
  const { path } = mock.seed.conversation({ messages: turns(5), endedAt: new Date('2026-01-01T12:00:00Z') });
  const page = await client.sql('history', path, FUTURE, 2);
  expect(texts(page)).toEqual(['4', '3']);
  expect(page[0].created_at).toMatch(/^2026-01-01T12:00:00\.\d{6}\+00:00$/);
  expect(texts(await client.sql('history', path, page[1].created_at, 50))).toEqual(['2', '1', '0']);
  expect(
    texts(await client.sql('messagesSince', client.chats, JSON.stringify({ [path]: page[1].created_at }))),
  ).toEqual(['4']);
  expect(texts(await client.sql('messagesSince', path, { [path]: '2026-01-01T12:59:45+01:00' }))).toEqual(['3', '4']);
  await expect(client.sql('history', path, 'yesterday', 2)).rejects.toThrow('not an RFC 3339 timestamp');
});

it('stores a note once, finds it by conversation, and delivers nothing', async () => {
  const { mock, client } = await startSignedIn();
  const outbox = `${client.home}/outbox`;
  const note = {
    message_type: 'countersign_note',
    status: 'recorded',
    body: {},
    sender_id: client.id,
    conversation_path: `${client.chats}/c`,
  };
  await client.sql('insertMessage', `${outbox}/decision-1`, note);
  await expect(client.sql('insertMessage', `${outbox}/decision-1`, note)).rejects.toThrow('already exists');
  await mock.idle();
  expect(await client.sql('notesSince', outbox, { [`${client.chats}/c`]: PAST })).toMatchObject([{ properties: note }]);
  expect(await client.sql('notesSince', outbox, { [`${client.chats}/d`]: PAST })).toEqual([]);
  expect(await client.sql('allNotesSince', outbox, PAST)).toHaveLength(1);
  expect(mock.inspect.conversations()).toEqual([]);
});

it('a delete takes the descendants and no neighbour, and the next delivery brings the conversation back', async () => {
  const { mock, client } = await startSignedIn();
  mock.seed.conversations(['c', 'c-1', 'c1'].map((id) => ({ id, messages: turns(2), title: id })));
  const socket = await client.socket();
  await socket.subscribe(`${client.chats}/**`);
  const chat = client.chat('echo', 'c');
  expect(await client.sql('remove', chat.path)).toEqual([{ affected_rows: 1 }]);
  expect(await client.sql('remove', chat.path)).toEqual([{ affected_rows: 0 }]);
  await expect(client.sql('update', chat.path, { title: 'x' })).rejects.toThrow('not found');
  expect(['c', 'c-1', 'c1'].map((id) => mock.inspect.messages(id).length)).toEqual([0, 2, 2]);
  await chat.say('Hello');
  const [deleted, created] = await socket.events();
  expect(deleted).toMatchObject({ event_type: 'node:deleted', payload: { path: chat.path } });
  expect(created.payload.node).toMatchObject({
    path: chat.path,
    node_type: 'raisin:Conversation',
    created_at: expect.any(String),
  });
});

it('a seeded plan can really be approved, and a malformed row costs only itself', async () => {
  const { mock, client } = await startSignedIn();
  const [{ id }] = mock.seed.conversations(Array(30).fill({ agent: 'shift-planner', messages: turns(3), plan: true }));
  expect(await client.sql('openCards', client.chats)).toHaveLength(30);
  const chat = client.chat('shift-planner', id);
  await chat.decide('approve');
  expect(chat.runs()).toHaveLength(4);
  mock.seed.row(id, null);
  expect((await client.sql('history', chat.path, FUTURE, 1))[0].properties).toBeNull();
  expect(await client.sql('openCards', client.chats)).toHaveLength(29);
});

it('refuses other SQL, bad paths and anything past a limit, each with its cause', async () => {
  const { mock, client } = await startSignedIn();
  const refusal = async (body) => (await (await client.post('/api/sql/demo', body)).json()).message;
  const deep = JSON.parse(`${'['.repeat(70)}${']'.repeat(70)}`);
  expect(await refusal({ sql: 'SELECT 1' })).toContain('no SQL engine');
  expect(await refusal({ sql: statements.node, params: [true] })).toBe('Parameter $1 must be a string.');
  expect(await refusal({ sql: statements.node, params: [deep] })).toContain('nested over 64 levels');
  expect(await refusal({ sql: 'x'.repeat(LIMITS.bodyBytes) })).toContain('limit of 8 MiB');
  await expect(client.sql('insertFolder', `${client.home}/inbox/../x`, {})).rejects.toThrow('A path is made of');
  await expect(client.chat('echo').post('x'.repeat(LIMITS.messageCharacters + 1))).rejects.toThrow('limit is 1000000');
  expect(await client.chat('nobody').say('Hello')).toMatchObject({
    status: 'failed',
    failure_reason: 'unknown_recipient',
  });
  expect((await fetch(`${mock.url}/api/sql/demo`, { method: 'POST', body: '{' })).status).toBe(400);
});
