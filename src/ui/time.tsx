import { type ReactElement, useEffect, useState } from 'react';

const MINUTE_MS = 60_000;

// Below this the offset is mostly the delay of measuring it.
const NEGLIGIBLE_OFFSET_MS = 5000;

let clockOffsetMs = 0;

/** Times come from the server, so ages are counted on its clock. */
export function setClockOffset(ms: number): void {
  clockOffsetMs = Math.abs(ms) > NEGLIGIBLE_OFFSET_MS ? ms : 0;
}

let formats: Record<'time' | 'dateTime', Intl.DateTimeFormat> | undefined;

/** The time alone for today, else with the date. */
export function formatMoment(date: Date, alwaysWithDate = false): string {
  formats ??= {
    time: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
    dateTime: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  };
  const isToday = !alwaysWithDate && date.toDateString() === new Date().toDateString();
  return formats[isToday ? 'time' : 'dateTime'].format(date);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < MINUTE_MS
    ? `${(ms / 1000).toFixed(1)} s`
    : `${Math.floor(ms / MINUTE_MS)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** Milliseconds since `date`. It renders again only when the next whole step is reached, so an idle page stays idle. */
export function useElapsed(date: Date, stepAt: (elapsedMs: number) => number): number {
  const [, tick] = useState(0);
  const elapsed = Math.max(0, Date.now() + clockOffsetMs - date.getTime());
  useEffect(() => {
    const step = stepAt(elapsed);
    if (!Number.isFinite(step)) return;
    const timer = setTimeout(() => tick((count) => count + 1), step - (elapsed % step));
    return () => clearTimeout(timer);
  });
  return elapsed;
}

const AGE_UNITS = [
  ['d', 1440 * MINUTE_MS],
  ['h', 60 * MINUTE_MS],
  ['min', MINUTE_MS],
] as const;

const ageUnit = (ms: number): (typeof AGE_UNITS)[number] | undefined => AGE_UNITS.find(([, size]) => ms >= size);

export function Age({ date }: { date: Date }): ReactElement {
  const elapsed = useElapsed(date, (ms) => ageUnit(ms)?.[1] ?? MINUTE_MS);
  const unit = ageUnit(elapsed);
  return (
    <time dateTime={date.toISOString()} className="shrink-0 text-muted text-xs tabular-nums">
      {unit ? `${Math.floor(elapsed / unit[1])} ${unit[0]}` : 'now'}
    </time>
  );
}
