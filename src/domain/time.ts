/** Microseconds since 1970 on the server's clock. `Date` keeps only milliseconds, too few to order events. */
export type Instant = number;

export const SECOND: Instant = 1_000_000;

/** NaN when the text is not a timestamp. */
export function toInstant(timestamp: string): Instant {
  const microseconds = /\.\d{3}(\d{1,3})/.exec(timestamp)?.[1] ?? '';
  return Date.parse(timestamp) * 1000 + Number(microseconds.padEnd(3, '0'));
}

export function toTimestamp(instant: Instant): string {
  return toDate(instant)
    .toISOString()
    .replace('Z', `${String(instant % 1000).padStart(3, '0')}Z`);
}

export function toDate(instant: Instant): Date {
  return new Date(Math.floor(instant / 1000));
}
