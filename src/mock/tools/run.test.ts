import { expect, it } from 'vitest';
import { Hold, z } from '../index.ts';
import { call, chatWithTools, round } from '../test-support/agents.ts';
import { post } from '../test-support/client.ts';

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), 1);

it('tells a returned error from a thrown one, and gives the model 400 characters of the latter', async () => {
  let seen = [];
  const script = ({ messages }) => {
    seen = messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content));
    return seen.length > 0 ? { text: 'Carried on.' } : round(call('t_soft'), call('t_hard'));
  };
  const { chat } = await chatWithTools(
    { soft: () => ({ error: 'None' }), hard: () => Promise.reject(new Error('x'.repeat(500))) },
    { script },
  );
  await chat.say('Go');
  expect((await chat.results()).map(({ result, error }) => [result, error])).toEqual([
    [{ error: 'None' }, undefined],
    [undefined, 'x'.repeat(400)],
  ]);
  expect(seen).toEqual([{ error: 'None' }, { error: 'x'.repeat(400) }]);
  expect((await chat.answer()).content).toBe('Carried on.');
});

it('keeps falsy, large and deep results, and fails those that are no JSON', async () => {
  const circular = {};
  circular.self = circular;
  const good = [0, false, '', null, 'x'.repeat(5_000_000), nested(1900)];
  const values = [...good, circular, 1n, nested(100_000)];
  const { chat, script } = await chatWithTools({
    give: { inputSchema: z.object({ index: z.int() }), execute: ({ index }) => values[index] },
  });
  script(round(...values.map((_, index) => call('t_give', { index }))));
  await chat.say('Go');
  const results = await chat.results();
  expect(JSON.stringify(results.slice(0, 6).map(({ result }) => result)) === JSON.stringify(good)).toBe(true);
  expect(results.slice(6).map(({ error }) => error)).toEqual(
    [/circular/, /BigInt/, /nested/].map((text) => expect.stringMatching(text)),
  );
});

it('checks the input before the call', async () => {
  const { chat, script } = await chatWithTools({
    count: { inputSchema: z.object({ copies: z.int() }), execute: () => 1 },
  });
  script(round(call('t_count', { copies: 'ten' }), call('nope')));
  await chat.say('Go');
  expect((await chat.results()).map(({ error }) => error)).toEqual(
    [/t_count. copies: .*number/, /no tool named nope/].map((text) => expect.stringMatching(text)),
  );
  expect(chat.runs()).toEqual([]);
});

it('times out a tool that hangs, and aborts its signal', async () => {
  let signal: AbortSignal;
  const hang = (_, step) => {
    signal = step.signal;
    return new Promise(() => {});
  };
  const { chat, script } = await chatWithTools({ hang }, {}, { toolTimeoutMs: 20 });
  script(round(call('t_hang')));
  await chat.say('Go');
  expect((await chat.results())[0].error).toBe('t_hang timed out after 20 ms.');
  expect(signal.aborted).toBe(true);
});

it('streams progress while the tool runs, and aborts its signal on a stop', async () => {
  const hold = new Hold();
  let signal: AbortSignal;
  async function slow(_, step) {
    signal = step.signal;
    await step.emit('Halfway');
    await hold.wait();
  }
  const { client, chat, script } = await chatWithTools({ slow });
  script(round(call('t_slow')));
  await chat.create();
  const stream = await chat.listen();
  await chat.post('Go');
  await hold.reached;
  await client.invoke('request-conversation-stop', { conversation_path: chat.path });
  await stream.ended;
  const module = `tool-progress:${stream.of('tool_call_started')[0].toolCallId}`;
  expect(stream.of('log')).toContainEqual(expect.objectContaining({ module, message: 'Halfway' }));
  expect(stream.of('done')).toMatchObject([{ finishReason: 'stopped' }]);
  expect(signal.aborted).toBe(true);
});

it('keeps the store of test runs and direct calls apart from the live one', async () => {
  async function count(_, { store, mode, emit }) {
    await emit('Counting');
    store.set('count', (store.get('count') ?? 0) + 1);
    return `${mode} ${store.get('count')}`;
  }
  const { mock, client, chat, script } = await chatWithTools({ count });
  for (const [each, expected] of [
    [chat, 'live 1'],
    [client.chat('a', 'chat-test-1'), 'test 1'],
  ]) {
    script(round(call('t_count')));
    await each.say('Go');
    expect((await each.results())[0].result).toBe(expected);
  }
  const request = ['/api/countersign/demo/tool-calls', { path: '/lib/t/t_count', input: {} }];
  expect(await (await client.post(...request)).json()).toMatchObject({ result: 'test 2', progress: ['Counting'] });
  expect((await post(mock, ...request)).status).toBe(401);
});
