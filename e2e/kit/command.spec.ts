// Uses only what the package exports, so that scripts/check-install.ts can run it in a project that installed it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { test as base, ConsolePage, DEMO_ACCOUNT, expect } from 'countersign/testing';

const require = createRequire(import.meta.url);
const manifest = require('countersign/package.json');
const BIN = join(dirname(require.resolve('countersign/package.json')), manifest.bin.countersign);

interface Run {
  output: string;
  /** Empty when it exited without serving. */
  url: string;
  stop(): Promise<number | null>;
}

const test = base.extend<{ countersign(...args: string[]): Promise<Run>; openConsole(run: Run): Promise<ConsolePage> }>(
  {
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async countersign({}, use, { outputDir: cwd }) {
      const runs: Run[] = [];
      mkdirSync(cwd, { recursive: true });
      await use(async (...args) => {
        const child = spawn(process.execPath, [BIN, '--port', '0', ...args], {
          cwd,
          env: { ...process.env, FORCE_COLOR: undefined },
        });
        const exit = once(child, 'close').then(([code]) => code);
        const stop = () => {
          child.kill();
          return exit;
        };
        const run: Run = { output: '', url: '', stop };
        runs.push(run);
        await new Promise((ready) => {
          void exit.then(ready);
          for (const stream of [child.stdout, child.stderr]) {
            stream.on('data', (chunk) => {
              run.output += chunk;
              run.url = /ready at (\S+)\n/.exec(run.output)?.[1] ?? '';
              if (run.url) ready(undefined);
            });
          }
        });
        return run;
      });
      await Promise.all(runs.map((run) => run.stop()));
    },
    openConsole: ({ page }, use) =>
      use(async ({ url }) => {
        const app = new ConsolePage(page, `${url}/`);
        await app.goto();
        await app.signIn(DEMO_ACCOUNT);
        return app;
      }),
  },
);

test('a first start has a queue, runs a revised plan, and a second start still has it', async ({
  countersign,
  openConsole,
}, { outputDir }) => {
  const first = await countersign();
  const app = await openConsole(first);
  await expect(app.approvalRows).not.toHaveCount(0);
  const waiting = await app.approvalRows.count();

  const id = await app.startChat('shift-planner', "Plan next week's open shifts");
  await app.reject('Give Friday evening to Priya');
  await expect(app.plan.getByTestId('plan-diff')).toContainText('Priya');
  await app.approve();
  await app.expectPlan('completed');
  await app.expectIdle();
  expect(await first.stop()).toBe(0);
  expect(existsSync(join(outputDir, '.countersign'))).toBe(true);

  await countersign('--port', new URL(first.url).port);
  await app.page.reload();
  await app.openChat(id);
  await app.expectPlan('completed');
  await app.goto('/approvals');
  await expect(app.approvalRows).toHaveCount(waiting);
});

test('--config runs your own agents, and --server puts the console in front of them', async ({
  countersign,
  openConsole,
}) => {
  const backend = await countersign('--config', resolve('examples/bookshop/countersign.config.ts'));
  const proxy = await countersign('--server', `${backend.url.replace('http', 'ws')}/`, '--repo', 'demo');
  expect(proxy.output).not.toContain('Warning');
  const app = await openConsole(proxy);
  await app.startChat('buyer', 'Plan a restock');
  await app.approve();
  await app.expectPlan('completed');
});

test('--help and --version answer and exit', async ({ countersign }) => {
  expect((await countersign('--help')).output).toContain('--server URL');
  expect((await countersign('--version')).output).toBe(`${manifest.version}\n`);
});

test('a port in use, an unknown option and a missing config each end in one clear message', async ({ countersign }) => {
  const { port } = new URL((await countersign()).url);
  for (const [args, message] of [
    [['--port', port, '--data', 'other'], /^countersign: Port \d+ is already in use.*--port\.\n$/],
    [['--prot', '1'], /^countersign: Unknown option '--prot'.*\nSee countersign --help\.\n$/],
    [['--config', 'missing.ts'], /^countersign: .*missing\.ts.*\n$/],
  ] as const) {
    const run = await countersign(...args);
    expect(run.output).toMatch(message);
    expect(await run.stop()).toBe(1);
  }
});
