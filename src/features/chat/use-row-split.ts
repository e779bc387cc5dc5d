import { useState } from 'react';
import type { TimelineRow } from '../../domain/timeline.ts';

const LEAST_ROW_PX = 36;
const LEAST_PX_PER_CHARACTER = 0.2;

export interface RowSplit {
  /** For the virtualiser. */
  earlier: readonly TimelineRow[];
  /** About a window's worth, laid out plainly: they paint in the first frame, and grow with nothing to measure. */
  latest: readonly TimelineRow[];
  /** The last change added or dropped rows at the top, which the virtualiser must not show as movement. */
  changedAtStart: boolean;
}

function leastHeightOf(row: TimelineRow): number {
  const text = row.kind === 'answer' ? row.text : row.kind === 'person' ? row.message.content : undefined;
  return LEAST_ROW_PX + (text?.length ?? 0) * LEAST_PX_PER_CHARACTER;
}

function startOfLastWindow(rows: readonly TimelineRow[]): number {
  let height = 0;
  return Math.max(
    0,
    rows.findLastIndex((row) => {
      height += leastHeightOf(row);
      return height >= window.innerHeight;
    }),
  );
}

/** A row that changes sides is mounted anew, so rows only ever move up, and only while they are out of sight. */
function split(rows: readonly TimelineRow[], before: RowSplit | undefined, isAtEnd: boolean): RowSplit {
  const latestKeys = new Set(before?.latest.map(({ key }) => key));
  const kept = rows.findIndex(({ key }) => latestKeys.has(key));
  const start = isAtEnd || kept < 0 ? Math.max(kept, startOfLastWindow(rows)) : kept;
  const first = before?.earlier[0] ?? before?.latest[0];
  return {
    earlier: rows.slice(0, start),
    latest: rows.slice(start),
    changedAtStart: first !== undefined && rows[0]?.key !== first.key,
  };
}

export function useRowSplit(rows: readonly TimelineRow[], isAtEnd: boolean): RowSplit {
  const [last, setLast] = useState(() => ({ rows, split: split(rows, undefined, true) }));
  if (last.rows === rows) return last.split;
  const next = { rows, split: split(rows, last.split, isAtEnd) };
  setLast(next);
  return next.split;
}
