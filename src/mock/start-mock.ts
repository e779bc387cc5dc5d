import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.ts';
import { DEMO_ACCOUNT, TEAMMATE_ACCOUNT } from './auth/accounts.ts';
import { type Backend, bootBackend, type Foundation } from './backend.ts';
import { buildRegistry } from './config/build.ts';
import { seedQueue } from './demo/seed-queue.ts';
import { faultControls } from './faults/controls.ts';
import { FaultInjector } from './faults/injector.ts';
import { isLoopback } from './http/guard.ts';
import { type Listener, listen } from './http/listen.ts';
import { emptyJournal, inspector } from './inspect.ts';
import { Hold } from './models/hold.ts';
import { installReplay } from './recordings/replay.ts';
import { REPOSITORY } from './repository.ts';
import { seeder } from './seed.ts';
import { Clock } from './storage/clock.ts';
import { Database } from './storage/database.ts';
import type { MockOptions, MockServer } from './types.ts';

function serve(backend: Backend, options: MockOptions & { host: string; port: number }): Promise<Listener> {
  return listen({
    ...options,
    // Tests share this process, and their fetch must keep the real Request and Response.
    onRequest: getRequestListener(createApp(backend, options.consoleDir).fetch, { overrideGlobalObjects: false }),
    onUpgrade: (request, socket, head) => backend.sockets.upgrade(request, socket, head),
  });
}

export async function startMock(options: MockOptions = {}): Promise<MockServer> {
  const { host = '127.0.0.1', port = 0, config = {}, chunkDelayMs = 20, faults = false } = options;
  // Another name means that a proxy or a tunnel brings visitors in, whatever address is bound.
  const publicName = [host, ...(options.allowedHosts ?? [])].find((name) => !isLoopback(name));
  const isLocal = publicName === undefined;
  if (!isLocal && !config.users?.length) {
    throw new Error(
      `On ${publicName} there is no demo account and no registration. List \`users\` in a config, or stay on 127.0.0.1.`,
    );
  }
  const pacing = { chunkDelayMs };
  const { registry, warnings } = await buildRegistry(config, pacing);
  const foundation: Foundation = {
    database: Database.open(options.dataDir),
    clock: new Clock(),
    registry,
    faults: new FaultInjector(),
    journal: faults ? emptyJournal() : undefined,
    pacing,
    queuedRounds: new Map(),
    toolHolds: new Map(),
    isLoopback: isLocal,
    listedAccounts: [...(isLocal ? [DEMO_ACCOUNT, TEAMMATE_ACCOUNT] : []), ...(config.users ?? [])],
  };
  const { database, queuedRounds, toolHolds } = foundation;
  let backend = bootBackend(foundation);
  let listener: Listener;
  try {
    if (options.seedQueue && isLocal) await seedQueue(backend);
    listener = await serve(backend, { ...options, host, port });
  } catch (error) {
    backend.kill();
    database.close();
    throw error;
  }

  const current = (): Backend => backend;
  let closing: Promise<void> | undefined;
  function crash(): Promise<void> {
    backend.kill();
    return listener.close();
  }
  function requireAgent(name: string): string {
    if (!registry.agents.has(name))
      throw new Error(`There is no agent "${name}". There are: ${[...registry.agents.keys()].join(', ')}.`);
    return name;
  }

  return {
    url: listener.url,
    repository: REPOSITORY,
    warnings,
    faults: faultControls(current, faults),
    inspect: inspector(current),
    seed: seeder(current),
    script: (agent, rounds) =>
      void queuedRounds.set(requireAgent(agent), [...(queuedRounds.get(agent) ?? []), ...rounds]),
    replay: (recording) => installReplay(registry, recording),
    holdTool(name) {
      const hold = new Hold();
      toolHolds.set(name, hold);
      return hold;
    },
    idle: () => backend.idle(),
    crash,
    async restart() {
      await crash();
      if (closing) return;
      backend = bootBackend(foundation);
      listener = await serve(backend, { ...options, host, port: listener.port });
    },
    close() {
      closing ??= crash().then(() => database.close());
      return closing;
    },
  };
}
