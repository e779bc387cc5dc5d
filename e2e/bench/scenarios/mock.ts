import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Scenario, startClient, startMockProcess } from '../harness/bench.ts';
import { chunksOf } from '../workload.ts';

const STREAMS = 200;
const DURATION_MS = 5000;

/** From starting the built command to its first answer over HTTP. */
async function timeStart(dataDir: string): Promise<number> {
  const start = performance.now();
  const command = spawn(process.execPath, ['lib/cli/main.js', '--port', '0', '--data', dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(command, 'exit');
  try {
    for await (const line of createInterface(command.stdout)) {
      const [url] = /http:\/\/\S+/.exec(line) ?? [];
      if (url && (await fetch(url)).ok) return performance.now() - start;
    }
    throw new Error('countersign ended without serving the console.');
  } finally {
    command.kill();
    await exit;
  }
}

export const mockStart: Scenario = {
  rows: [
    { table: 'mock', name: 'mock-first-start', unit: 'ms', atMost: 1000 },
    { table: 'mock', name: 'mock-start', unit: 'ms', atMost: 1000 },
  ],
  async run(bench) {
    const dataDir = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
    bench.defer(() => rmSync(dataDir, { recursive: true }));
    bench.record('mock-first-start', await timeStart(dataDir));
    bench.record('mock-start', await timeStart(dataDir));
  },
};

export const mockStreams: Scenario = {
  once: true,
  rows: [
    { table: 'mock', name: 'mock-streams', unit: 'whole answers', atLeast: STREAMS },
    { table: 'mock', name: 'mock-streams-slowest', unit: 'ms for a 5 s answer' },
  ],
  async run(bench) {
    const { mock, url } = await startMockProcess(bench);
    const text = bench.workload.words(200);
    const rounds = Array(STREAMS).fill({ text: chunksOf(text, 250), durationMs: DURATION_MS });
    await mock.run((server, all) => server.script('echo', all), rounds);
    const seeded = await mock.run((server, seeds) => server.seed.conversations(seeds), Array(STREAMS).fill({}));
    const client = await startClient(bench);
    const answers = await client.run((it, task) => it.streamAll(task), { url, paths: seeded.map(({ path }) => path) });
    bench.record('mock-streams', answers.filter((answer) => answer.text === text).length);
    bench.record('mock-streams-slowest', Math.max(...answers.map(({ ms }) => ms)));
  },
};
