import { type BrowserContext, test as base, expect, type Page } from '@playwright/test';
import { CONSOLE_DIR } from '../cli/package.ts';
import {
  type Credentials,
  DEMO_ACCOUNT,
  loadConfig,
  type MockConfig,
  type MockOptions,
  type MockServer,
  type Recording,
  type ScriptedRound,
  startMock,
} from '../mock/index.ts';
import { ConsolePage } from './console-page.ts';
import { type ReplayOptions, replay } from './replay.ts';
import { type ChatResult, settle } from './turns.ts';

/** Set with `test.use({ ... })`. */
export interface KitOptions {
  /** Your agents and tools: a config, or the path of a config file. */
  mockConfig: MockConfig | string | undefined;
  mockOptions: MockOptions;
  /** By agent name, the model rounds it plays before its own model answers again. */
  turns: Record<string, ScriptedRound[]>;
}

export interface KitFixtures {
  /** This test's own backend, in memory, with faults and inspection on. */
  mock: MockServer;
  /** Where the console is served, with a trailing slash. Override it, and `account`, to use another server. */
  consoleUrl: string;
  account: Credentials;
  /** The console on `page`, signed in and showing the queue. */
  app: ConsolePage;
  /** Uncaught errors in any of the test's pages. The test fails unless this ends up empty. */
  pageErrors: Error[];
  /** Another tab of the signed-in browser. */
  openTab(route?: string): Promise<ConsolePage>;
  /** A separate browser profile, signed in as `account`: another user, or another device. */
  openAs(account: Credentials): Promise<ConsolePage>;
  /** Starts a conversation and waits for the turn to end. */
  chat(agent: string, message: string): Promise<ChatResult>;
  /** Plays a recording, or the file that holds one, to its end. */
  replay(recording: Recording | string, options?: ReplayOptions): Promise<ChatResult>;
}

function collectErrors(context: BrowserContext, errors: Error[]): BrowserContext {
  return context.on('weberror', (webError) => errors.push(webError.error()));
}

async function signedIn(page: Page, url: string, account: Credentials): Promise<ConsolePage> {
  const app = new ConsolePage(page, url);
  await app.goto();
  await app.signIn(account);
  return app;
}

export const test = base.extend<KitOptions & KitFixtures>({
  mockConfig: [undefined, { option: true }],
  mockOptions: [{}, { option: true }],
  turns: [{}, { option: true }],
  account: [DEMO_ACCOUNT, { option: true }],

  async mock({ mockConfig, mockOptions, turns }, use) {
    const config = typeof mockConfig === 'string' ? await loadConfig(mockConfig) : mockConfig;
    const mock = await startMock({ consoleDir: CONSOLE_DIR, faults: true, chunkDelayMs: 0, config, ...mockOptions });
    for (const [agent, rounds] of Object.entries(turns)) mock.script(agent, rounds);
    await use(mock);
    await mock.close();
  },

  consoleUrl: ({ mock }, use) => use(`${mock.url}/`),
  baseURL: ({ consoleUrl }, use) => use(consoleUrl),

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async pageErrors({}, use) {
    const errors: Error[] = [];
    await use(errors);
    expect(errors, 'uncaught errors in the page').toEqual([]);
  },

  context: ({ context, pageErrors }, use) => use(collectErrors(context, pageErrors)),

  app: async ({ page, consoleUrl, account }, use) => use(await signedIn(page, consoleUrl, account)),

  openTab: ({ app, context }, use) =>
    use(async (route) => {
      const tab = new ConsolePage(await context.newPage(), app.url);
      await tab.goto(route);
      return tab;
    }),

  async openAs({ browser, consoleUrl, pageErrors }, use) {
    const contexts: BrowserContext[] = [];
    await use(async (account) => {
      const context = collectErrors(await browser.newContext(), pageErrors);
      contexts.push(context);
      return signedIn(await context.newPage(), consoleUrl, account);
    });
    await Promise.all(contexts.map((context) => context.close()));
  },

  chat: ({ app, mock }, use) =>
    use(async (agent, message) => {
      await app.startChat(agent, message);
      return settle(app, mock, 1);
    }),

  replay: ({ app, mock }, use) => use((recording, options) => replay(app, mock, recording, options)),
});
