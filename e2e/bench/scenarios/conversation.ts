import { type AppName, type Bench, OURS, type Row, type Scenario } from '../harness/bench.ts';
import { PEERS } from '../harness/build.ts';
import { type ChatApp, openChat, startChatApp } from '../harness/chat-apps.ts';
import { heapMb } from '../harness/meter.ts';
import { measureStream } from '../harness/stream.ts';
import { scrollThroughHistory, switchOffPaging } from '../harness/whole-history.ts';
import { chunksOf } from '../workload.ts';

const DURATION_MS = 10_000;
const APPS = [OURS, ...Object.keys(PEERS)] as AppName[];

type Factors = Record<'open' | 'heap' | 'stream', number>;
type Answer = Parameters<ChatApp['scriptAnswer']>[0];

/** Opening a conversation, its heap, and one streamed answer, in every app. */
export function conversation(size: number, factors: Factors): Scenario {
  const hasWholeRows = size > 100;
  const compared = (measure: keyof Factors, unit: string): Row[] => [
    { table: 'compared', name: `${measure}-${size}`, unit, factor: factors[measure] },
    { table: 'compared', name: `${measure}-${size}-whole`, unit, factor: 0 },
    { table: 'virtualised', name: `${measure}-${size}-virtualised`, unit, factor: 2 },
  ];
  const details: Row[] = [
    { table: 'stream', name: `updates-${size}`, unit: 'a second', atLeast: 20 },
    { table: 'stream', name: `script-${size}`, unit: 'ms' },
    { table: 'stream', name: `layout-${size}`, unit: 'ms' },
    { table: 'stream', name: `process-${size}`, unit: 'ms' },
    { table: 'stream', name: `typing-${size}`, unit: 'ms, p95', atMost: (of) => of('typing-100', 'floor') + 2 },
    { table: 'stream', name: `long-tasks-${size}`, unit: 'tasks', atMost: 0 },
  ];
  const streamRows = [`stream-${size}`, `stream-${size}-virtualised`, ...details.map(({ name }) => name)];

  async function measure(bench: Bench, name: AppName, app: ChatApp, answer: Answer): Promise<void> {
    const record = (row: string, value: number): void => bench.record(`${row}-${size}`, value, name);
    function compare(row: keyof Factors, value: number): void {
      record(row, value);
      // A peer always holds the whole history.
      if (name !== OURS && hasWholeRows) bench.record(`${row}-${size}-whole`, value, name);
      if (name === OURS || name === 'AI SDK + virtua') bench.record(`${row}-${size}-virtualised`, value, name);
    }
    const page = await app.newPage();
    compare('open', (await openChat(page, app.url)).ms);
    compare('heap', await heapMb(page));
    const wantsStream = bench.wants(...streamRows) || (name !== OURS && bench.wants(`stream-${size}-whole`));
    // assistant-ui streams faster with its streamdown renderer at every size, so only that one is given the time.
    if (wantsStream && name !== 'assistant-ui') {
      await app.scriptAnswer(answer);
      const result = await measureStream(page, DURATION_MS);
      compare('stream', result.mainThreadMs);
      record('updates', result.updatesPerSecond);
      record('script', result.scriptMs);
      record('layout', result.layoutMs);
      record('process', result.processMs);
      record('typing', result.keyP95Ms);
      record('long-tasks', result.longTasks);
    }
    await page.context().close();
  }

  async function measureWhole(bench: Bench, app: ChatApp, answer: Answer): Promise<void> {
    const unpaged = await app.newPage();
    await switchOffPaging(unpaged, size);
    const { ms } = await openChat(unpaged, app.url);
    await unpaged.locator('html[data-unpaged]').waitFor({ timeout: 1000 });
    bench.record(`open-${size}-whole`, ms);
    await unpaged.context().close();

    const page = await app.newPage();
    await openChat(page, app.url);
    bench.record(`scroll-back-${size}`, await scrollThroughHistory(page));
    bench.record(`heap-${size}-whole`, await heapMb(page));
    if (!bench.wants(`stream-${size}-whole`)) return;
    await app.scriptAnswer(answer);
    bench.record(`stream-${size}-whole`, (await measureStream(page, DURATION_MS)).mainThreadMs);
  }

  return {
    rows: [
      ...compared('open', 'ms'),
      ...compared('heap', 'MB'),
      ...compared('stream', 'ms'),
      ...details,
      { table: 'actions', name: `scroll-back-${size}`, unit: 'ms' },
    ],
    async run(bench) {
      const history = bench.workload.history(size);
      const answer = { text: chunksOf(bench.workload.answer(), 5120), durationMs: DURATION_MS };
      // The floor shows only the last messages, so one size stands for all.
      const apps = APPS.filter((name) => bench.includes(name) && (name !== 'floor' || size === 100));
      // Each run starts with another app, so that none always follows the heaviest.
      for (const name of [...apps.slice(bench.run), ...apps.slice(0, bench.run)]) {
        await measure(bench, name, await startChatApp(bench, name, history), answer);
      }
      const wholeRows = [`open-${size}-whole`, `heap-${size}-whole`, `stream-${size}-whole`, `scroll-back-${size}`];
      if (hasWholeRows && bench.wants(...wholeRows)) {
        await measureWhole(bench, await startChatApp(bench, OURS, history), answer);
      }
    },
  };
}
