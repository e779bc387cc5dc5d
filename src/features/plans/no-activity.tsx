import type { ReactElement } from 'react';
import { type Instant, toDate } from '../../domain/time.ts';
import { formatMoment, useElapsed } from '../../ui/time.tsx';

const QUIET_AFTER_MS = 120_000;

export const noActivitySince = (at: Instant): string => `No activity since ${formatMoment(toDate(at))}`;

/** Silence is reported as silence: it may be a slow tool, a pause that the server did not announce, or a crash. */
export function NoActivity({ since }: { since: Instant }): ReactElement | null {
  const elapsed = useElapsed(toDate(since), (ms) => (ms < QUIET_AFTER_MS ? QUIET_AFTER_MS : Infinity));
  return elapsed < QUIET_AFTER_MS ? null : <span className="text-warn text-xs">{noActivitySince(since)}</span>;
}
