import type { Instant } from '../domain/time.ts';
import type { Client } from '../raisin/client.ts';

/** Moves a cursor past rows that a read brought, given the times at which they were stored. */
export type AdvanceCursor = (cursor: Instant, storedTimes: readonly Instant[]) => Instant;

/**
 * Call it before the read. A row can become visible a little after it got its timestamp,
 * so the cursor stays behind the time of the read by that much, and the next read overlaps.
 */
export function beginRead({ serverNow, timings }: Pick<Client, 'serverNow' | 'timings'>): AdvanceCursor {
  const settledBefore = serverNow() - timings.overlap * 1000;
  return (cursor, storedTimes) =>
    storedTimes.reduce((best, at) => Math.max(best, Math.min(at + 1, settledBefore)), cursor);
}
