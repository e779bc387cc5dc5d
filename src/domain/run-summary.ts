import type { PlanProjection } from './plan.ts';
import type { Instant } from './time.ts';
import type { TimelineRow } from './timeline.ts';
import type { TurnSignal } from './turn.ts';

export interface TurnSummary {
  startedAt: Instant;
  trigger: string;
  /** Known only for turns that this page saw live. */
  firstTokenMs?: number;
  finishReason?: string;
}

function decisionTrigger({ note, mode, title }: PlanProjection): TurnSummary[] {
  if (!note || (note.action === 'approve' && mode === 'manual')) return [];
  return [{ startedAt: note.storedAt, trigger: `${note.action === 'approve' ? 'Approve' : 'Reject'}: ${title}` }];
}

function storedEnd(row: TimelineRow): TurnSignal[] {
  if (row.kind === 'plan' && row.plan.mode !== 'automatic')
    return [{ at: row.at, endReason: 'awaiting_plan_approval' }];
  const endsTurn = row.kind === 'answer' && row.finishReason && row.finishReason !== 'tool_calls';
  return endsTurn ? [{ at: row.at, endReason: row.finishReason }] : [];
}

/** One entry for each message or decision that started a turn. */
export function summarizeTurns(rows: readonly TimelineRow[], milestones: readonly TurnSignal[]): TurnSummary[] {
  const triggers = rows
    .flatMap((row): TurnSummary[] => {
      if (row.kind === 'plan') return decisionTrigger(row.plan);
      return row.kind === 'person' ? [{ startedAt: row.at, trigger: row.message.content }] : [];
    })
    .sort((a, b) => a.startedAt - b.startedAt);
  const signals = [...milestones, ...rows.flatMap(storedEnd)];
  return triggers.map((turn, index) => {
    const until = triggers[index + 1]?.startedAt ?? Infinity;
    const within = signals.filter(({ at }) => at > turn.startedAt && at < until);
    const firstToken = within.find((signal) => signal.endReason === undefined);
    const finishReason = within.findLast((signal) => signal.endReason !== undefined)?.endReason;
    return { ...turn, firstTokenMs: firstToken && (firstToken.at - turn.startedAt) / 1000, finishReason };
  });
}
