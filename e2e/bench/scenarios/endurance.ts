import type { Page } from '@playwright/test';
import { type Scenario, startConsole } from '../harness/bench.ts';
import { settle } from '../harness/chat-apps.ts';
import { heapMb, workDuring } from '../harness/meter.ts';
import { sendTurn } from '../harness/stream.ts';
import { LAST_WORD } from '../workload.ts';

const CONVERSATIONS = 200;
const TURNS_EACH = 5;
const IDLE_MS = 30_000;

declare global {
  interface Window {
    timers: Set<unknown>;
  }
}

/** Runs in the page, before the console: keeps the set of timers that have yet to fire. */
function trackTimers(): void {
  const { setTimeout, setInterval, clearTimeout } = window;
  const timers = new Set<unknown>();
  const track = (id: unknown): unknown => timers.add(id) && id;
  const clear = (id?: number): unknown => timers.delete(id) && clearTimeout(id);
  Object.assign(window, {
    timers,
    clearTimeout: clear,
    clearInterval: clear,
    setInterval: (...all: Parameters<typeof setInterval>) => track(setInterval(...all)),
    setTimeout(task: (...rest: unknown[]) => void, ms: number, ...rest: unknown[]) {
      const id: unknown = setTimeout(() => timers.delete(id) && task(...rest), ms);
      return track(id);
    },
  });
}

async function visit(page: Page, id: string): Promise<void> {
  await page.evaluate((hash) => location.assign(hash), `#/chat/${id}`);
  const shows = (text: string): unknown => document.querySelector('[data-testid=timeline]')?.textContent.includes(text);
  await page.waitForFunction(shows, `${LAST_WORD} ${id}`);
}

/** 1,000 turns over 200 conversations in one tab, which is then left alone. */
export const endurance: Scenario = {
  once: true,
  rows: [
    { table: 'growth', name: 'endurance-heap-50', unit: 'MB' },
    { table: 'growth', name: 'endurance-heap-1000', unit: 'MB', atMost: (of) => of('endurance-heap-50') * 1.2 },
    { table: 'growth', name: 'endurance-streams', unit: 'open', atMost: 1 },
    { table: 'growth', name: 'endurance-sockets', unit: 'open', atMost: 1 },
    { table: 'growth', name: 'endurance-timers-50', unit: 'pending' },
    { table: 'growth', name: 'endurance-timers-1000', unit: 'pending', atMost: (of) => of('endurance-timers-50') },
    { table: 'growth', name: 'idle-requests', unit: 'in 30 s', atMost: 0 },
    { table: 'growth', name: 'idle-work', unit: 'ms in 30 s' },
  ],
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const seeds = Array.from({ length: CONVERSATIONS }, (_, index) => {
      const id = `chat-${index}-end`;
      return { id, messages: bench.workload.history(10).map((one) => ({ ...one, text: `${one.text} ${id}` })) };
    });
    await mock.run((server, all) => void server.seed.conversations(all), seeds);
    const page = await newPage();
    await page.addInitScript(trackTimers);
    await page.goto(url);

    async function checkpoint(turns: number): Promise<void> {
      // Long enough for the reads that follow a turn.
      await page.waitForTimeout(5000);
      bench.record(`endurance-heap-${turns}`, await heapMb(page));
      bench.record(`endurance-timers-${turns}`, await page.evaluate(() => window.timers.size));
    }
    let turns = 0;
    for (const { id } of seeds) {
      await visit(page, id);
      for (let turn = 0; turn < TURNS_EACH; turn++) await sendTurn(page, `${bench.workload.words(20)} ${++turns}.`);
      if (turns === 50 || turns === CONVERSATIONS * TURNS_EACH) await checkpoint(turns);
    }
    bench.record('endurance-streams', await mock.run((server) => server.inspect.openStreams()));
    bench.record('endurance-sockets', await mock.run((server) => server.inspect.openSockets()));

    let requests = 0;
    page.on('request', () => requests++);
    bench.record('idle-work', (await workDuring(page, () => page.waitForTimeout(IDLE_MS))).mainThreadMs);
    bench.record('idle-requests', requests);
  },
};

/** What one turn fetches, in a short conversation and in a long one. */
export const turnBytes: Scenario = {
  once: true,
  rows: [
    { table: 'growth', name: 'turn-bytes-100', unit: 'kB' },
    { table: 'growth', name: 'turn-bytes-5000', unit: 'kB', atMost: (of) => of('turn-bytes-100') * 1.2 },
  ],
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const question = bench.workload.words(20);
    for (const size of [100, 5000]) {
      const messages = bench.workload.history(size);
      const { id } = await mock.run((server, seed) => server.seed.conversation(seed), { messages });
      const page = await newPage();
      await page.goto(`${url}#/chat/${id}`);
      await page.getByText(LAST_WORD).last().waitFor();
      await settle(page);
      await mock.run((server) => server.inspect.reset());
      for (let turn = 0; turn < 5; turn++) {
        await sendTurn(page, `${question} ${turn}.`);
        await settle(page);
      }
      const requests = await mock.run((server) => server.inspect.statements());
      bench.record(`turn-bytes-${size}`, requests.reduce((sum, { bytes }) => sum + bytes, 0) / 5 / 1000);
      await page.context().close();
    }
  },
};
