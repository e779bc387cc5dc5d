import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { signIn, start, startSignedIn, tempFolder, until } from '../test-support/client.ts';

it('after kill -9 every acknowledged write is there, and the turn ends visibly without repeating its tool', async () => {
  const dataDir = tempFolder();
  const script = join(import.meta.dirname, '../test-support/killable.ts');
  const child = spawn(process.execPath, [script, dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const before = await signIn({ url: String((await once(child.stdout, 'data'))[0]).trim() });
  await expect(start({ dataDir })).rejects.toThrow('Another Countersign is using it');
  const running = before.chat('shift-planner', 'chat-1');
  await running.submit('approve');
  await until(async () =>
    expect(await before.sql('activeToolCalls', running.agentPath)).toMatchObject([
      { properties: { function_name: 'assign-shift' } },
    ]),
  );
  await before.chat('echo', 'chat-2').post('Last words');
  child.kill('SIGKILL');
  await once(child, 'exit');

  const { mock, client } = await startSignedIn({ dataDir });
  await mock.idle();
  expect(mock.inspect.messages('chat-2').map(({ properties }) => properties.role)).toEqual(['user', 'assistant']);
  expect(await client.chat('shift-planner', 'chat-1').answer()).toMatchObject({
    finish_reason: 'error',
    content: expect.stringContaining('backend stopped'),
  });
  expect(mock.inspect.toolRuns()).toEqual([]);
  expect(mock.inspect.plans('chat-1')[0].tasks.map(({ status }) => status)).toEqual(Array(4).fill('pending'));
}, 60_000);

it('a restart keeps the port and the session, and carries out an accepted decision once', async () => {
  const { mock, client } = await startSignedIn();
  const chat = client.chat('release-manager');
  await chat.say('Plan it');
  const delay = mock.faults.add({ kind: 'delay-job', times: 1 });
  await chat.submit('approve');
  await delay.struck;
  await mock.restart();
  mock.faults.clear();
  await mock.idle();
  expect(chat.runs()).toEqual(['deploy']);
  await until(async () => expect((await chat.card()).status).toBe('in_progress'));
});

it('the queue is seeded by real runs, on a new database only', async () => {
  const dataDir = tempFolder();
  const mock = await start({ dataDir, seedQueue: true });
  const plansOf = (server) =>
    server.inspect.conversations().map(({ properties }) => server.inspect.plans(properties.conversation_id));
  const plans = plansOf(mock);
  expect(plans.map((each) => each.map(({ status }) => status).join())).toEqual([
    'completed',
    'cancelled,pending_approval',
    'in_progress',
    'in_progress',
    'pending_approval',
  ]);
  expect(plans[1][1].tasks.map(({ title }) => title)).toContain('Assign Friday evening to Priya');
  expect(mock.inspect.toolRuns()).toHaveLength(5);
  await mock.close();
  expect(plansOf(await start({ dataDir, seedQueue: true }))).toEqual(plans);
});

it('a newer database is refused and left as it is', async () => {
  const dataDir = tempFolder();
  const file = join(dataDir, 'countersign.db');
  new DatabaseSync(file).exec('PRAGMA user_version = 99');
  const bytes = readFileSync(file);
  await expect(start({ dataDir })).rejects.toThrow('It has format 99');
  expect(readFileSync(file)).toEqual(bytes);
  await expect(start({ dataDir: tempFolder({ 'countersign.db': 'Some other file. '.repeat(99) }) })).rejects.toThrow(
    'not a database',
  );
});
