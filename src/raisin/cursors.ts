import { type Instant, toTimestamp } from '../domain/time.ts';

/** For each conversation path, the time after which rows are wanted. */
export type Cursors = ReadonlyMap<string, Instant>;

export const END_OF_TIME = '2200-01-01T00:00:00Z';

export function encodeCursors(cursors: Cursors): Record<string, string> {
  return Object.fromEntries([...cursors].map(([path, after]) => [path, toTimestamp(after)]));
}

export function encodePaths(paths: readonly string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path) => [path, 'wanted']));
}

/** The server reads a whole subtree before it filters, so a read of one conversation is scoped to that one. */
export function scopeOf(cursors: Cursors, folder: string): string {
  const [only] = cursors.keys();
  return only !== undefined && cursors.size === 1 ? only : folder;
}
