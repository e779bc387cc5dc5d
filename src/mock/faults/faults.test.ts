import { expect, it } from 'vitest';
import { Hold } from '../index.ts';
import { signIn, start, startSignedIn, until } from '../test-support/client.ts';

async function streaming(fault, text = ['a', 'b', 'c']) {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('echo');
  await chat.create();
  const stream = await chat.listen();
  mock.faults.add(fault);
  mock.script('echo', [{ text }]);
  await chat.say('Go');
  return { mock, stream };
}

it('is off unless asked for', async () => {
  const mock = await start({ faults: false });
  expect(() => mock.faults.add({ kind: 'refuse-socket' })).toThrow('Faults are off');
});

it.each([
  ['drop-event', 'ac'],
  ['repeat-event', 'abbc'],
  ['reorder-event', 'acb'],
])('%s changes one chunk', async (kind, expected) => {
  const { stream } = await streaming({ kind, eventType: 'text_chunk', skip: 1, times: 1 });
  await stream.ended;
  expect(stream.text().join('')).toBe(expected);
});

it('the same seed strikes the same events', async () => {
  const run = async () => {
    const { stream } = await streaming({ kind: 'drop-event', eventType: 'text_chunk', probability: 0.5 }, [
      ...'abcdefghijklmnop',
    ]);
    await stream.ended;
    return stream.text().join('');
  };
  const first = await run();
  expect(first).toMatch(/^\w{3,13}$/);
  expect(await run()).toBe(first);
});

it('a stalled stream stays open and silent until the faults are cleared', async () => {
  const { mock, stream } = await streaming({ kind: 'stall-stream', eventType: 'done' });
  await until(() => expect(stream.of('message_saved')).toHaveLength(1));
  expect(mock.inspect.openStreams()).toBe(1);
  mock.faults.clear();
  expect(await stream.ended).toBe('cut');
  expect(stream.of('done')).toEqual([]);
  await until(() => expect(mock.inspect.openStreams()).toBe(0));
});

it('a lost reply has taken effect, and a failed request has not', async () => {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('echo');
  for (const kind of ['fail-request', 'lose-reply']) {
    mock.faults.add({ kind, request: 'insertMessage', times: 1 });
    await expect(chat.post(kind)).rejects.toThrow();
  }
  await mock.idle();
  expect((await chat.messages()).map(({ body }) => body.content)).toEqual(['lose-reply', 'lose-reply']);
});

it('a dropped delivery comes when the fault ends, and a repeated one lands once', async () => {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('echo');
  mock.faults.add({ kind: 'repeat-delivery' });
  const dropped = mock.faults.add({ kind: 'drop-delivery', messageType: 'chat' });
  await chat.post('Go');
  await dropped.struck;
  expect(await chat.messages()).toHaveLength(1);
  dropped.end();
  await mock.idle();
  expect(await chat.messages()).toHaveLength(2);
  expect(mock.inspect.conversations()[0].properties.unread_count).toBe(1);
});

it('a reordered delivery is overtaken by the next', async () => {
  const { mock, client } = await startSignedIn();
  mock.faults.add({ kind: 'reorder-delivery', messageType: 'ai_plan' });
  const chat = client.chat('ticket-triage');
  await chat.say('Plan it');
  expect((await chat.messages()).slice(2, 4).map((message) => message.message_type)).toEqual([
    'ai_task_update',
    'ai_plan',
  ]);
});

it('a job can fail after its receipt, or wait', async () => {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('shift-planner');
  await chat.say('Plan it');
  mock.faults.add({ kind: 'fail-job', message: 'Disk full', times: 1 });
  expect(await chat.decide('approve')).toMatchObject({ success: false, error: 'Disk full' });
  const delay = mock.faults.add({ kind: 'delay-job' });
  const execution = await chat.submit('approve');
  await delay.struck;
  expect([(await execution()).status, (await chat.card()).status]).toEqual(['scheduled', 'pending_approval']);
  mock.faults.clear();
  await mock.idle();
  expect([(await execution()).status, (await chat.card()).status]).toEqual(['completed', 'completed']);
});

it('denies rights, refuses the socket and shortens tokens', async () => {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('shift-planner');
  await chat.say('Plan it');
  for (const right of ['read-ai', 'list-agents', 'create-conversations', 'execute'])
    mock.faults.add({ kind: 'deny', right });
  mock.faults.add({ kind: 'refuse-socket' });
  mock.faults.add({ kind: 'short-tokens', seconds: 30 });
  expect([await chat.transcript(), await client.sql('agents')]).toEqual([[], []]);
  await expect(client.chat('echo').create()).rejects.toThrow('Permission denied');
  await expect(chat.submit('approve')).rejects.toThrow('Permission denied');
  await expect(client.socket()).rejects.toThrow('503');
  const { iat, exp } = JSON.parse(Buffer.from((await signIn(mock)).tokens.access_token.split('.')[1], 'base64url'));
  expect(exp - iat).toBe(30);
});

it('streams 200 conversations at once', async () => {
  const { mock, client } = await startSignedIn();
  const hold = new Hold();
  const chats = mock.seed.conversations(Array(200).fill({})).map(({ id }) => client.chat('echo', id));
  mock.script('echo', Array(200).fill({ text: ['a', hold, 'b'] }));
  const streams = await Promise.all(chats.map((chat) => chat.listen()));
  await Promise.all(chats.map((chat) => chat.post('Go')));
  await until(() => expect(streams.every((stream) => stream.text().join('') === 'a')).toBe(true));
  expect(mock.inspect.openStreams()).toBe(200);
  hold.release();
  await Promise.all(streams.map(({ ended }) => ended));
  expect(new Set(streams.map((stream) => stream.text().join('')))).toEqual(new Set(['ab']));
}, 30_000);
