import type { Browser, BrowserContextOptions, Page } from '@playwright/test';
import type { MockServer } from '../../../src/mock/index.ts';
import type { Workload } from '../workload.ts';
import type { PeerName } from './build.ts';
import type { BenchClient } from './client-process.ts';
import type { PeerServer } from './peer-process.ts';
import { type Remote, startRemote } from './remote.ts';

export const OURS = 'Countersign';
export type AppName = typeof OURS | PeerName;

export const TABLES = {
  compared: 'Side by side',
  virtualised: 'Against the AI SDK stack with a virtualiser added',
  stream: 'During the stream',
  long: 'One block of 200 KB',
  growth: 'Growth with history and time',
  queue: 'The queue',
  actions: 'Other actions',
  mock: 'The mock backend',
};

export interface Row {
  table: keyof typeof TABLES;
  name: string;
  unit: string;
  /** How many times smaller than the best peer's figure ours should be. 0 compares without a target. */
  factor?: number;
  /** The most that ours should be: a number, or one made from the medians of other rows. */
  atMost?: number | ((median: (row: string, app?: AppName) => number) => number);
  atLeast?: number;
}

export interface Scenario {
  rows: Row[];
  /** Too long to repeat, and made of many samples already. */
  once?: boolean;
  run(bench: Bench): Promise<void>;
}

/** What a scenario works with. */
export interface Bench {
  browser: Browser;
  workload: Workload;
  /** Counts from 0. */
  run: number;
  /** Whether any of these rows, or of these apps, was asked for. */
  wants(...rows: string[]): boolean;
  includes(app: AppName): boolean;
  record(row: string, value: number, app?: AppName): void;
  /** Registers what to undo when the scenario ends. */
  defer(cleanUp: () => unknown): void;
}

export async function newPage(bench: Bench, options?: BrowserContextOptions): Promise<Page> {
  const context = await bench.browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  bench.defer(() => context.close());
  context.on('weberror', (error) => console.error(error.error()));
  return context.newPage();
}

export interface Console {
  mock: Remote<MockServer>;
  url: string;
  /** A blank page in a new profile that is signed in, with nothing in its cache or heap. */
  newPage(): Promise<Page>;
}

async function startProcess<Subject>(bench: Bench, file: string): Promise<Remote<Subject>> {
  const remote = await startRemote<Subject>(new URL(file, import.meta.url));
  bench.defer(remote.stop);
  return remote;
}

export const startPeerServer = (bench: Bench): Promise<Remote<PeerServer>> => startProcess(bench, 'peer-process.ts');
export const startClient = (bench: Bench): Promise<Remote<BenchClient>> => startProcess(bench, 'client-process.ts');

/** An empty mock backend that serves the production build. */
export async function startMockProcess(bench: Bench): Promise<Pick<Console, 'mock' | 'url'>> {
  const mock = await startProcess<MockServer>(bench, 'mock-process.ts');
  return { mock, url: await mock.run((server) => server.url) };
}

export async function startConsole(bench: Bench): Promise<Console> {
  const { mock, url } = await startMockProcess(bench);
  const page = await newPage(bench);
  await page.goto(url);
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await page.getByRole('navigation', { name: 'Main' }).waitFor();
  const storageState = await page.context().storageState();
  await page.context().close();
  return { mock, url: `${url}/`, newPage: () => newPage(bench, { storageState }) };
}
