import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { startScriptedEndpoint } from '../index.ts';
import { call, chatWithTools, round } from '../test-support/agents.ts';

const KEY = 'sk-test-0123456789';
afterEach(() => vi.unstubAllEnvs());

async function remote(script, agent = {}, key = KEY) {
  vi.stubEnv('TEST_MODEL_KEY', key);
  const endpoint = await startScriptedEndpoint({ script, apiKey: KEY });
  onTestFinished(() => endpoint.close());
  const providers = { p: { baseUrl: endpoint.url, apiKeyEnv: 'TEST_MODEL_KEY' } };
  const context = await chatWithTools(
    { look: () => 42 },
    { provider: 'p', model: 'm', script: undefined, ...agent },
    { providers },
  );
  await context.chat.create();
  const stream = await context.chat.listen();
  await context.chat.say('Go');
  await stream.ended;
  return { ...context, endpoint, stream };
}

const lookThenAnswer = ({ messages }) =>
  messages.at(-1).role === 'tool'
    ? { text: ['It is ', messages.at(-1).content], usage: { input: 30, output: 7 } }
    : { thought: ['Let me ', 'look.'], ...round(call('t_look')) };

it('streams text and reasoning, runs tools, counts tokens and passes the settings on', async () => {
  const settings = {
    system_prompt: 'Be brief.',
    rules: ['No jokes'],
    temperature: 0.2,
    max_tokens: 99,
    max_history_messages: 2,
  };
  const { chat, stream, endpoint } = await remote(lookThenAnswer, settings);
  expect(stream.text()).toEqual(['It is ', '42']);
  expect(await chat.answer()).toMatchObject({ content: 'It is 42', tokens: 37, finish_reason: 'stop' });
  expect((await chat.messages('ai_thought'))[0].body.content).toBe('Let me look.');
  expect(endpoint.requests[0]).toMatchObject({ model: 'm', temperature: 0.2, max_tokens: 99 });
  expect(endpoint.requests[0].messages[0].content).toMatch(/^Be brief\.\s+Rules:\n- No jokes/);
  await chat.say('Again');
  expect(endpoint.requests[2].messages.slice(1).map(({ content }) => content)).toEqual(['It is 42', 'Again']);
}, 20_000);

it('hides reasoning when thinking is off', async () => {
  const { chat, stream } = await remote(lookThenAnswer, { thinking_enabled: false });
  expect([stream.of('thought_chunk'), await chat.messages('ai_thought')]).toEqual([[], []]);
});

it.each([
  ['a wrong key', {}, 'sk-wrong-key', /refused the key \(401\)\. Check TEST_MODEL_KEY/],
  ['no key', {}, '', /needs a key in TEST_MODEL_KEY/],
  ['a 429', { error: '429 Slow down' }, KEY, /limiting requests \(429\)/],
  ['a cut stream', { text: 'Half an ans', error: 'cut' }, KEY, /cut off before it finished/],
  ['an error that quotes the key', { error: `400 Bad request for ${KEY}` }, KEY, /answered 400: .*\[key\]/],
])(
  '%s ends in a clear message, without the key',
  async (_, reply, key, expected) => {
    const { client, chat, stream } = await remote(() => reply, {}, key);
    expect(await chat.answer()).toMatchObject({ finish_reason: 'error', content: expect.stringMatching(expected) });
    expect(JSON.stringify([stream.events, await chat.transcript(), await client.sql('agents')])).not.toContain('sk-');
  },
  20_000,
);

it('an answer that the content filter cut off says so', async () => {
  const { chat } = await remote(() => ({ text: 'Half an ans', finishReason: 'content_filter' }));
  expect((await chat.answer()).finish_reason).toBe('content_filter');
});

it('an endpoint that is down is named', async () => {
  const { chat, endpoint } = await remote(() => ({ text: 'Up' }));
  await endpoint.close();
  await chat.say('Again');
  expect((await chat.answer()).content).toContain('cannot be reached at http://127.0.0.1');
}, 20_000);

it('broken tool arguments fail that call, and the model hears why', async () => {
  const { chat } = await remote(({ messages }) =>
    messages.length > 2 ? { text: messages.at(-1).content } : round(call('t_look', '{"a":')),
  );
  expect((await chat.answer()).content).toContain('are not a JSON object');
  expect(chat.runs()).toEqual([]);
});

it('an endless tool loop is stopped after 20 rounds', async () => {
  const { chat, stream } = await remote(() => round(call('t_look')));
  expect(chat.runs()).toHaveLength(20);
  expect(stream.of('done')).toMatchObject([
    { finishReason: 'max_continuation_depth', content: expect.stringContaining('20 rounds') },
  ]);
}, 20_000);

it('the endpoint also answers unstreamed, as the demo agent that the model names', async () => {
  const endpoint = await startScriptedEndpoint();
  onTestFinished(() => endpoint.close());
  const body = JSON.stringify({ model: 'shift-planner', messages: [{ role: 'user', content: 'Plan it' }] });
  const { choices } = await (await fetch(`${endpoint.url}/chat/completions`, { method: 'POST', body })).json();
  expect(choices).toMatchObject([
    { finish_reason: 'tool_calls', message: { tool_calls: [{ function: { name: 'create-plan' } }] } },
  ]);
});
