import { once } from 'node:events';
import { expect, it, vi } from 'vitest';
import { TEAMMATE_ACCOUNT } from '../index.ts';
import { post, signIn, startSignedIn, until } from '../test-support/client.ts';

async function listening() {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('echo');
  await chat.create();
  return { mock, client, chat, stream: await chat.listen() };
}

async function subscribed() {
  const { mock, client } = await startSignedIn();
  const socket = await client.socket();
  await socket.subscribe(`${client.home}/outbox/**`);
  const write = (name) =>
    client.sql('insertMessage', `${client.home}/outbox/${name}`, {
      message_type: 'countersign_note',
      status: 'recorded',
      sender_id: client.id,
      body: {},
    });
  return { mock, socket, write };
}

it('a cut stream takes its event with it, and the turn goes on', async () => {
  const { mock, chat, stream } = await listening();
  mock.faults.add({ kind: 'cut-stream', eventType: 'done' });
  await chat.say('Go');
  expect([await stream.ended, stream.of('done')]).toEqual(['cut', []]);
  expect(await chat.messages('chat')).toHaveLength(2);
});

it('open streams can be stalled, which spares new ones, and cut', async () => {
  const { mock, chat, stream } = await listening();
  mock.faults.stallStreams();
  const fresh = await chat.listen();
  await chat.say('Go');
  expect([await fresh.ended, fresh.text(), stream.text()]).toEqual(['closed', ['Go'], []]);
  await until(() => expect(mock.inspect.openStreams()).toBe(1));
  mock.faults.cutStreams();
  expect(await stream.ended).toBe('cut');
});

it.each([
  ['drop-node-event', 'ac'],
  ['repeat-node-event', 'abbc'],
  ['reorder-node-event', 'acb'],
])('%s changes one frame', async (kind, expected) => {
  const { mock, socket, write } = await subscribed();
  mock.faults.add({ kind, skip: 1, times: 1 });
  for (const name of 'abc') await write(name);
  expect((await socket.events()).map(({ payload }) => payload.path.at(-1)).join('')).toBe(expected);
});

it('a stalled socket stays open and says nothing until it is cut', async () => {
  const { mock, socket, write } = await subscribed();
  const onFrame = vi.fn();
  socket.socket.on('message', onFrame);
  mock.faults.stallSockets();
  await write('a');
  expect(mock.inspect.openSockets()).toBe(1);
  mock.faults.cutSockets();
  await once(socket.socket, 'close');
  expect(onFrame).not.toHaveBeenCalled();
});

it('notes can be denied while messages still go out', async () => {
  const { mock, write } = await subscribed();
  mock.faults.add({ kind: 'deny', right: 'write-notes' });
  await expect(write('a')).rejects.toThrow('Permission denied');
  expect(await (await signIn(mock)).chat('echo').say('Go')).toMatchObject({ status: 'delivered' });
});

it.each([
  ['delay-request', 0],
  ['delay-reply', 1],
])('%s holds the caller, with %i writes made', async (kind, written) => {
  const { mock, client } = await startSignedIn();
  const delay = mock.faults.add({ kind, request: 'insertConversation' });
  const onReply = vi.fn();
  const creating = client.chat('echo').create().then(onReply);
  await delay.struck;
  await client.sql('agents');
  expect([mock.inspect.conversations().length, onReply.mock.calls.length]).toEqual([written, 0]);
  delay.end();
  await creating;
  expect(mock.inspect.conversations()).toHaveLength(1);
});

it('a delayed delivery comes when the fault ends, or by itself if the delay has a length', async () => {
  const { mock, chat } = await listening();
  const delay = mock.faults.add({ kind: 'delay-delivery', messageType: 'user' });
  mock.faults.add({ kind: 'delay-delivery', messageType: 'chat', ms: 20 });
  await chat.post('Go');
  await delay.struck;
  expect(await chat.messages()).toEqual([]);
  delay.end();
  await mock.idle();
  expect(await chat.messages()).toHaveLength(2);
});

it('a request fault strikes sign-in only when it names it', async () => {
  const { mock } = await startSignedIn();
  const logIn = async () => (await post(mock, '/auth/demo/login', TEAMMATE_ACCOUNT)).json();
  mock.faults.add({ kind: 'fail-request' });
  expect(await logIn()).toHaveProperty('access_token');
  mock.faults.add({ kind: 'fail-request', request: 'login' });
  await expect(logIn()).rejects.toThrow();
});

it("revoking ends one account's refresh tokens and no other's", async () => {
  const { mock, client } = await startSignedIn();
  const teammate = await signIn(mock, TEAMMATE_ACCOUNT);
  mock.faults.revokeSessions();
  const refresh = ({ tokens }) => post(mock, '/auth/demo/refresh', { refresh_token: tokens.refresh_token });
  expect([(await refresh(client)).status, (await refresh(teammate)).status]).toEqual([401, 200]);
});
