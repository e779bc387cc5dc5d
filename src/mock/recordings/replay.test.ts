import { join } from 'node:path';
import { expect, it } from 'vitest';
import { toRecording } from '../../raisin/recording.ts';
import { loadRecording } from '../index.ts';
import { startSignedIn, tempFolder } from '../test-support/client.ts';

const message = (text) => ({ type: 'message', text });
const approve = { type: 'approve' };
const load = (text) => loadRecording(join(tempFolder({ 'r.json': text }), 'r.json'));

async function play(client, name, steps) {
  const chat = client.chat(name);
  const seen = [];
  for (const { type, text, feedback } of steps) {
    await (type === 'message' ? chat.say(text) : chat.decide(type, feedback));
    seen.push((await chat.messages()).map(({ message_type, body, data }) => [message_type, body.content, data.status]));
  }
  return { chat, seen, recording: toRecording({ name, title: name }, await chat.transcript()) };
}

it.each([
  [
    'shift-planner',
    [message('Who works on Sunday?'), message('Plan it'), { type: 'reject', feedback: 'Skip step 2' }, approve],
  ],
  ['release-manager', [message('Show the sandbox deploy log'), message('Plan it'), approve, message('continue')]],
  [
    'migration-advisor',
    [message('Plan it'), message('Run task 1'), approve, message('continue'), message('Run task 2')],
  ],
  ['ticket-triage', [message('Plan it')]],
])('a recording of %s replays the same at every gate, with no real tool', async (name, steps) => {
  const original = await play((await startSignedIn()).client, name, steps);
  expect(original.recording.steps).toMatchObject(steps);

  const { mock, client } = await startSignedIn({ config: { demoAgents: false } });
  mock.replay(await load(`\ufeff${JSON.stringify(original.recording, null, 2).replaceAll('\n', '\r\n')}`));
  const replayed = await play(client, name, steps);
  expect(replayed.seen).toEqual(original.seen);
  expect(replayed.recording).toEqual(original.recording);
  expect(mock.inspect.toolRuns()).toEqual([]);
});

it('says so when the operator leaves the recording', async () => {
  const { mock, client } = await startSignedIn();
  mock.replay((await play(client, 'shift-planner', [message('Plan it'), approve])).recording);
  const { chat } = await play(client, 'shift-planner', [message('Plan it'), { type: 'reject' }]);
  expect((await chat.answer()).content).toBe('Error: The recording expects the operator to approve as step 2.');
});

const head = '"format": "countersign-recording", "agent": {"name": "a", "title": "A", "mode": "manual"}';
it.each([
  ['{\n"a": 1,\n}', /r\.json:3: It is not valid JSON/],
  ['[]', /r\.json: It is not a recording/],
  [`{${head}, "version": 2}`, /r\.json: It has version 2/],
  [
    `{${head}, "version": 1, "steps": [{"type": "message", "text": 1, "rounds": []}]}`,
    /r\.json: steps\.0\.text: .*string/,
  ],
])('refuses %j with the place and the cause', async (text, expected) => {
  await expect(load(text)).rejects.toThrow(expected);
});
