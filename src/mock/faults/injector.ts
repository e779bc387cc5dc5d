import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { statements } from '../../raisin/statements.ts';
import { Hold } from '../models/hold.ts';
import type { ActiveFault, Fault, Right } from './types.ts';

type Kind = Fault['kind'];
type FaultOf<Wanted extends Kind, Each = Fault> = Each extends { kind: infer Own }
  ? Wanted extends Own
    ? Each
    : never
  : never;

interface Rule<Which = Fault> {
  fault: Which;
  matches: number;
  strikes: number;
  /** Reached at the first strike, and released when the fault ends. */
  hold: Hold;
}

const REQUEST_KINDS = new Set<Kind>(['fail-request', 'lose-reply', 'delay-request', 'delay-reply']);

function isAbout(fault: Fault, subject: string | undefined): boolean {
  const { eventType, messageType, request, right } = fault as Record<string, unknown>;
  const wanted = eventType ?? messageType ?? request ?? right;
  if (wanted !== undefined) return wanted === subject;
  // Losing a refresh's reply ends the session, so the other routes are struck only when named.
  return !REQUEST_KINDS.has(fault.kind) || Object.hasOwn(statements, subject ?? '');
}

/** The faults in force. The rest of the backend asks it, at each point where one could strike. */
export class FaultInjector {
  /** Access tokens issued before this timestamp count as expired. */
  tokensValidFrom = '';
  readonly #rules = new Set<Rule>();
  #seed = 0;
  #draws = 0;

  add(fault: Fault): ActiveFault {
    const rule = { fault, matches: 0, strikes: 0, hold: new Hold() };
    this.#rules.add(rule);
    return { struck: rule.hold.reached, end: () => this.#end(rule) };
  }

  seed(seed: number): void {
    this.#seed = seed;
    this.#draws = 0;
  }

  clear(): void {
    for (const rule of this.#rules) this.#end(rule);
  }

  strike<Wanted extends Kind>(
    kind: Wanted,
    subject?: string,
  ): { fault: FaultOf<Wanted>; ended: Promise<void> } | undefined {
    for (const rule of this.#rules) {
      if (rule.fault.kind !== kind || !isAbout(rule.fault, subject)) continue;
      const { skip = 0, times = Number.POSITIVE_INFINITY, probability = 1 } = rule.fault;
      if (++rule.matches <= skip || rule.strikes >= times || this.#random() >= probability) continue;
      rule.strikes++;
      return { fault: rule.fault as FaultOf<Wanted>, ended: rule.hold.wait() };
    }
    return undefined;
  }

  denies(right: Right): boolean {
    return this.strike('deny', right) !== undefined;
  }

  /** Something to wait for, if a delay strikes. */
  delay(kind: Extract<Kind, `delay-${string}`>, subject?: string): Promise<void> | undefined {
    const struck = this.strike(kind, subject);
    if (struck?.fault.ms === undefined) return struck?.ended;
    return Promise.race([struck.ended, sleep(struck.fault.ms, undefined, { ref: false })]);
  }

  #end(rule: Rule): void {
    this.#rules.delete(rule);
    rule.hold.release();
  }

  #random(): number {
    return (
      createHash('sha256')
        .update(`${this.#seed}:${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }
}
