import type { StatementName } from '../../raisin/statements.ts';

export type Right = 'read-ai' | 'list-agents' | 'create-conversations' | 'write-notes' | 'execute';

/** A SQL statement by name, or one of the other routes. */
export type RequestName = StatementName | 'login' | 'refresh' | 'events' | 'execution';

interface Delay {
  /** Default: until the fault ends. */
  ms?: number;
}

export type FaultEffect =
  /** SSE. A cut or stall takes the matching event with it. A reordered event waits for the one after it. */
  | { kind: 'drop-event' | 'repeat-event' | 'reorder-event' | 'cut-stream' | 'stall-stream'; eventType?: string }
  /** WebSocket */
  | { kind: 'drop-node-event' | 'repeat-node-event' | 'reorder-node-event' | 'refuse-socket' }
  /** A dropped delivery is tried again when the fault ends. A user's own message has the type `user`. */
  | { kind: 'drop-delivery' | 'repeat-delivery' | 'reorder-delivery'; messageType?: string }
  | ({ kind: 'delay-delivery'; messageType?: string } & Delay)
  /** `fail-request` cuts the connection before the request takes effect, `lose-reply` after. Default: any statement. */
  | { kind: 'fail-request' | 'lose-reply'; request?: RequestName }
  | ({ kind: 'delay-request' | 'delay-reply'; request?: RequestName } & Delay)
  /** The job behind an INVOKE */
  | { kind: 'fail-job'; message?: string }
  | ({ kind: 'delay-job' } & Delay)
  | { kind: 'short-tokens'; seconds: number }
  | { kind: 'deny'; right: Right };

export type Fault = FaultEffect & {
  /** Lets this many matches pass first. */
  skip?: number;
  /** Strikes at most this often. Default: until it ends. */
  times?: number;
  /** The chance of striking on each match, drawn from the seeded generator. Default: 1. */
  probability?: number;
};

export interface ActiveFault {
  /** Resolves when it first strikes. */
  struck: Promise<void>;
  /** Stops it, and lets go of whatever it was holding back. */
  end(): void;
}

export interface Faults {
  add(fault: Fault): ActiveFault;
  /** Restarts the generator behind `probability`. */
  seed(seed: number): void;
  cutStreams(): void;
  /** Open streams stay open and say nothing, until `clear` cuts them. */
  stallStreams(): void;
  cutSockets(): void;
  stallSockets(): void;
  /** Access tokens issued so far stop working, whatever their `exp` says. Refresh tokens still work. */
  expireTokens(): void;
  /** Ends every session of an account. Default: the demo account. */
  revokeSessions(email?: string): void;
  /** Ends every fault. */
  clear(): void;
}
