import { setMaxListeners } from 'node:events';
import { Turns } from './agent/turns.ts';
import { Accounts } from './auth/accounts.ts';
import { Sessions } from './auth/sessions.ts';
import type { Registry } from './config/registry.ts';
import type { FaultInjector } from './faults/injector.ts';
import type { Journal } from './inspect.ts';
import { Sockets } from './live/sockets.ts';
import { Streams } from './live/streams.ts';
import { Jobs } from './messaging/jobs.ts';
import { Hold } from './models/hold.ts';
import type { ScriptedRound } from './models/types.ts';
import type { Clock } from './storage/clock.ts';
import type { Database } from './storage/database.ts';
import { Nodes } from './storage/nodes.ts';
import type { Credentials } from './types.ts';

/** What outlives a restart. */
export interface Foundation {
  database: Database;
  clock: Clock;
  registry: Registry;
  faults: FaultInjector;
  /** Kept only for tests, since it grows. */
  journal: Journal | undefined;
  pacing: { chunkDelayMs: number };
  queuedRounds: Map<string, ScriptedRound[]>;
  toolHolds: Map<string, Hold>;
  isLoopback: boolean;
  listedAccounts: Credentials[];
}

/** One life of the server, from a start to a crash or close. Once `alive` aborts, none of its work writes again. */
export interface Backend extends Foundation {
  alive: AbortSignal;
  accounts: Accounts;
  sessions: Sessions;
  streams: Streams;
  sockets: Sockets;
  jobs: Jobs;
  turns: Turns;
  nodesOf(userId: string): Nodes;
  /** Counts background work towards `idle`. */
  track(work: Promise<void>): void;
  idle(): Promise<void>;
  kill(): void;
}

export function bootBackend(foundation: Foundation): Backend {
  const { database, clock, faults, listedAccounts } = foundation;
  const life = new AbortController();
  const death = new Hold();
  const outstanding = new Set<Promise<void>>();
  setMaxListeners(0, life.signal);

  const backend = {
    ...foundation,
    alive: life.signal,
    streams: new Streams(faults),
    nodesOf: (userId) =>
      new Nodes(database, clock, userId, (kind, node, owner) => backend.sockets.publish(kind, node, owner)),
    track(work) {
      const tracked: Promise<void> = work
        .catch((error) => console.error('Countersign could not finish a background job:', error))
        .finally(() => outstanding.delete(tracked));
      outstanding.add(tracked);
    },
    async idle() {
      while (outstanding.size > 0 && !life.signal.aborted) await Promise.race([Promise.all(outstanding), death.wait()]);
    },
    kill() {
      life.abort(new Error('The backend stopped.'));
      death.release();
    },
  } as Backend;
  backend.sockets = new Sockets(backend);
  backend.accounts = new Accounts(backend, listedAccounts);
  backend.sessions = new Sessions(backend);
  backend.jobs = new Jobs(backend);
  backend.turns = new Turns(backend);
  backend.jobs.resume();
  backend.turns.resume();
  return backend;
}
