import { isTestConversation } from './paths.ts';
import type { PlanProjection } from './plan.ts';
import type { Instant } from './time.ts';
import type { ConversationWork, FailedTurn } from './work.ts';

export const QUEUE_KINDS = ['approve', 'continue', 'manual', 'failed', 'running'] as const;
export type QueueKind = (typeof QUEUE_KINDS)[number];

export type QueueItem = {
  id: string;
  conversationPath: string;
  agentName?: string;
  title: string;
  since: Instant;
  isDismissed: boolean;
} & (
  | { kind: Exclude<QueueKind, 'failed'>; plan: PlanProjection }
  | { kind: 'failed'; failure: FailedTurn; plan?: never }
);

const PHASE_KINDS = { running: 'running', paused: 'continue', idle: 'manual' } as const;

function planItem(plan: PlanProjection): QueueItem[] {
  const { key: id, conversationPath, agentName, title, isDismissed, phase } = plan;
  const item = { id, conversationPath, agentName, title, isDismissed, plan };
  if (plan.requiresApproval) return [{ ...item, kind: 'approve', since: plan.proposedAt }];
  if (!phase || phase.name === 'finished') return [];
  const since = phase.name === 'running' ? (plan.note?.storedAt ?? plan.proposedAt) : phase.since;
  return [{ ...item, kind: PHASE_KINDS[phase.name], since }];
}

export function queueItemsOf({ plans, failure }: ConversationWork): QueueItem[] {
  const items = plans.flatMap(planItem);
  if (!failure) return items;
  const { key: id, conversationPath, agentName, at: since, isDismissed } = failure;
  // The failure stands in for the plan that it interrupted, so that one Dismiss clears it.
  const interrupted = items.find((item) => item.id === failure.planKey);
  const title = interrupted?.title ?? (failure.reason === 'budget_exceeded' ? 'Token budget used up' : failure.text);
  return [
    ...items.filter((item) => item !== interrupted),
    { kind: 'failed', id, conversationPath, agentName, title: title.slice(0, 200), since, isDismissed, failure },
  ];
}

/** Grouped by what is needed, oldest first. Test conversations stay out. */
export function orderQueue(items: readonly QueueItem[]): QueueItem[] {
  return items
    .filter((item) => !isTestConversation(item.conversationPath))
    .sort((a, b) => QUEUE_KINDS.indexOf(a.kind) - QUEUE_KINDS.indexOf(b.kind) || a.since - b.since);
}

export const needsPerson = (item: QueueItem): boolean => item.kind !== 'running' && !item.isDismissed;
