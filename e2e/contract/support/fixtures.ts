import { test as base, expect } from '../../../src/testing/index.ts';
import { type Backend, startBackend } from './backend.ts';
import { type Operator, registerOperator } from './operator.ts';
import { type StaticHost, startStaticHost } from './static-host.ts';

export { expect };

/** A new repository's triggers start firing some time after their nodes exist. */
async function untilAgentsAnswer(backend: Backend): Promise<void> {
  const { manager } = await registerOperator(backend);
  const ask = async () => (await manager.chat('/agents/automatic', 'Buy salt', { inactivityTimeoutMs: 5000 })).response;
  await expect.poll(ask, { message: 'an agent finishes a tool round', timeout: 60_000 }).toBe('I asked for salt.');
}

/** The kit's fixtures, on one shared backend, with a new user for each test and the page behind the proxy. */
export const test = base.extend<{ operator: Operator }, { staticHost: StaticHost; backend: Backend }>({
  staticHost: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const host = await startStaticHost();
      await use(host);
      await host.close();
    },
    { scope: 'worker' },
  ],
  backend: [
    async ({ staticHost }, use) => {
      const backend = await startBackend(staticHost.origin);
      await untilAgentsAnswer(backend);
      await use(backend);
      await backend.close();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
  // Tall enough to keep a whole conversation in the page.
  viewport: { width: 1100, height: 2000 },
  operator: async ({ backend }, use) => use(await registerOperator(backend)),
  account: ({ operator }, use) => use(operator.account),
  consoleUrl: ({ backend }, use) => use(`${backend.proxyUrl}/`),
});

/**
 * Marks the rest of a test as bound to fail on that release, so that the run also fails if it passes there.
 * The server does not report its version, so RAISIN_VERSION names it.
 */
export function knownFault(version: string, evidence: string): void {
  test.fail(
    Boolean(process.env.RAISIN_URL) && process.env.RAISIN_VERSION === version,
    `RaisinDB ${version}: ${evidence}`,
  );
}
