import { isPlanningTool } from './agent.ts';
import type { Preview } from './live-turn.ts';
import { type ChatMessage, isStepPauseReason, type UnsentMessage } from './message.ts';
import type { PlanProjection } from './plan.ts';
import type { Instant } from './time.ts';
import { type ToolCallInfo, type ToolOutcome, toolCallKey, toolOutcome } from './tool-call.ts';
import type { Transcript } from './transcript.ts';
import { canStillFinish } from './turn.ts';
import type { ConversationWork } from './work.ts';

export interface AgentText {
  kind: 'answer' | 'thought';
  /** The growing preview has no text here: its row reads it from the store, so a chunk leaves the timeline alone. */
  text?: string;
  source: 'stored' | 'live';
  /** Said on the way, rather than as the answer. */
  isInterim?: boolean;
  isPartial?: boolean;
  finishReason?: string;
}

export type TimelineRow = { key: string; at: Instant } & (
  | AgentText
  | { kind: 'person'; message: ChatMessage }
  | { kind: 'unsent'; message: UnsentMessage }
  | { kind: 'plan'; plan: PlanProjection }
  | { kind: 'tool'; call: ToolCallInfo; outcome: ToolOutcome; ranBeforeApproval: boolean }
  | { kind: 'unreadable'; problem: string; path: string }
);

/** Whether the call belongs to the reply that proposed the plan, or came while the plan waited for its decision. */
export function cameWhilePending(call: ToolCallInfo, plan: PlanProjection): boolean {
  if (isPlanningTool(call.functionName) || call.wasRefused) return false;
  if (!plan.requiresApproval && !plan.note) return false;
  const isInProposal = call.messagePath !== undefined && plan.planPath.startsWith(`${call.messagePath}/`);
  const decidedAt = plan.requiresApproval ? Infinity : (plan.note?.storedAt ?? 0);
  return isInProposal || (call.startedAt > plan.proposedAt && call.startedAt < decidedAt);
}

function messageRows(message: ChatMessage, transcript: Transcript, plans: Map<string, PlanProjection>): TimelineRow[] {
  const row = { key: transcript.rowKeys.get(message.id) ?? message.id, at: message.writtenAt };
  switch (message.kind) {
    case 'text':
      if (message.role === 'user') return [{ ...row, key: message.clientId ?? row.key, kind: 'person', message }];
      return [{ ...row, kind: 'answer', source: 'stored', text: message.content, finishReason: message.finishReason }];
    case 'thought':
      return [{ ...row, kind: 'thought', source: 'stored', text: message.content }];
    case 'plan': {
      const plan = plans.get(message.id);
      return plan ? [{ ...row, kind: 'plan', plan }] : [];
    }
    case 'unreadable':
      return [{ ...row, kind: 'unreadable', problem: message.problem, path: message.path }];
    default:
      return [];
  }
}

function previewRow({ id, kind, at, text, isPartial, isInterim, finishReason }: Preview): TimelineRow & AgentText {
  return {
    key: id,
    at,
    kind: kind === 'text' ? 'answer' : kind,
    source: 'live',
    text,
    isPartial,
    isInterim,
    finishReason,
  };
}

function toolRows({ live }: Transcript, { plans, turn }: ConversationWork): TimelineRow[] {
  return [...live.toolCalls.values()].flatMap((call): TimelineRow[] => {
    const outcome = toolOutcome(call, canStillFinish(call, turn));
    const wentWrong = outcome === 'failed' || outcome === 'returned-error' || outcome === 'refused';
    // Planning is the card's business, unless it went wrong.
    // With no plan in sight, a tool named `add-task` is the agent's own.
    const isPlanning = isPlanningTool(call.functionName) && (plans.length > 0 || call.functionName === 'create-plan');
    if (isPlanning && !wentWrong) return [];
    const ranBeforeApproval = plans.some((plan) => cameWhilePending(call, plan));
    return [{ key: toolCallKey(call), at: call.startedAt, kind: 'tool', call, outcome, ranBeforeApproval }];
  });
}

/**
 * Reasoning is stored after the words that it led to, and belongs above them. Without this a row
 * would also change places when its stored copy arrives.
 */
function liftThoughts(rows: TimelineRow[]): TimelineRow[] {
  for (let index = 1; index < rows.length; index++) {
    const thought = rows[index];
    const above = rows[index - 1];
    if (thought?.kind !== 'thought' || thought.source !== 'stored' || above?.kind !== 'answer') continue;
    if (above.source === 'live' || above.isInterim) rows.splice(index - 1, 2, thought, above);
  }
  return rows;
}

/** Everything in the conversation, in the order in which it happened. */
export function buildTimeline(
  transcript: Transcript,
  work: ConversationWork,
  unsent: readonly UnsentMessage[],
): TimelineRow[] {
  const { messages, remarks, live, rowKeys } = transcript;
  const plans = new Map(work.plans.map((plan) => [plan.key, plan]));
  const deliveredSummaries = new Set(
    messages.filter((message) => isStepPauseReason(message.finishReason)).map((message) => message.content),
  );
  const remarkRows = remarks
    .filter(({ text }) => text.trim() !== '' && !deliveredSummaries.has(text))
    .map(({ id, at, text, finishReason }): TimelineRow => {
      return { key: rowKeys.get(id) ?? id, at, kind: 'answer', source: 'stored', text, isInterim: true, finishReason };
    });
  const delivered = new Set(messages.map((message) => message.clientId));
  const unsentRows = unsent
    .filter(({ clientId }) => !delivered.has(clientId))
    .map((message): TimelineRow => {
      return {
        key: message.clientId,
        at: message.state === 'failed' || message.state === 'waiting' ? Infinity : message.after,
        kind: 'unsent',
        message,
      };
    });
  const rows = [
    ...messages.flatMap((message) => messageRows(message, transcript, plans)),
    ...remarkRows,
    ...toolRows(transcript, work),
    ...live.previews.map(previewRow),
    ...(live.open ? [{ ...previewRow(live.open), text: undefined }] : []),
    ...unsentRows,
  ].sort((a, b) => a.at - b.at);

  return liftThoughts(rows);
}

/** The agent's closing words in a step pause. Some servers do not let us read them. */
export function stepSummaryOf(rows: readonly TimelineRow[]): string | undefined {
  const last = rows.findLast((row) => row.kind !== 'unsent');
  return last?.kind === 'answer' && (!last.isInterim || isStepPauseReason(last.finishReason)) ? last.text : undefined;
}
