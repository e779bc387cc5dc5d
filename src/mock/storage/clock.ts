import { invalid } from '../api-error.ts';

const RFC_3339 = /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/;

function format(ms: number, fraction: string): string {
  return `${new Date(ms).toISOString().slice(0, 19)}.${fraction}+00:00`;
}

/** A client's timestamp in the clock's own fixed-width form, in which text order is time order. */
export function normalizeTimestamp(value: unknown): string {
  const [, seconds, fraction = '', zone] = RFC_3339.exec(String(value)) ?? [];
  const ms = Date.parse(`${seconds}${zone}`);
  if (Number.isNaN(ms)) throw invalid(`${JSON.stringify(value)} is not an RFC 3339 timestamp.`);
  return format(ms, fraction.padEnd(6, '0').slice(0, 6));
}

/** Microsecond timestamps that never repeat or go back, because clients order everything by them. */
export class Clock {
  #last = 0;
  #backdated: number | undefined;

  now(): string {
    if (this.#backdated === undefined) this.#last = Math.max(this.#last + 1, Date.now() * 1000);
    const micros = this.#backdated === undefined ? this.#last : this.#backdated++;
    return format(Math.floor(micros / 1000), String(micros % 1e6).padStart(6, '0'));
  }

  /** Runs `write` as if at another time, or in the present when given none. */
  at<Result>(ms: number | undefined, write: () => Result): Result {
    const outer = this.#backdated;
    this.#backdated = ms === undefined ? undefined : Math.floor(ms) * 1000;
    try {
      return write();
    } finally {
      this.#backdated = outer;
    }
  }
}
