import type { CardMessage } from './message.ts';
import { type DecisionNote, failureReason, type Note, type PlanAction } from './note.ts';
import { agentNameOf, isTestConversation } from './paths.ts';
import type { PlanCard, PlanTask } from './plan.ts';
import { tookEffect } from './plan.ts';
import type { Instant } from './time.ts';

export const OUTCOME_LABELS = {
  completed: 'Completed',
  in_progress: 'In progress',
  rejected: 'Rejected',
  cancelled: 'Cancelled',
  unconfirmed: 'Not confirmed',
  failed: 'Failed',
  overtaken: 'Decided otherwise',
  deleted: 'Conversation deleted',
} as const;

export type Outcome = keyof typeof OUTCOME_LABELS;

export interface LogEntry {
  id: string;
  at: Instant;
  /** Unknown when the plan was decided in another client, which leaves no note. */
  decidedBy?: string;
  /** Unknown for a cancelled plan with no note: it may have been approved first. */
  action?: PlanAction;
  agentName?: string;
  title: string;
  feedback?: string;
  tasks: PlanTask[];
  outcome: Outcome;
  failure?: string;
  conversationPath: string;
  planPath: string;
}

function outcomeOf(note: DecisionNote, card: PlanCard | undefined, hasFailed: boolean, isLatest: boolean): Outcome {
  if (!card) return hasFailed ? 'failed' : 'deleted';
  if (tookEffect(note, card) && (isLatest || card.lastActionId === note.actionId))
    return closedOutcome(card, note.action);
  if (hasFailed) return 'failed';
  return card.status === 'pending_approval' ? 'unconfirmed' : 'overtaken';
}

function closedOutcome(card: PlanCard, action?: PlanAction): Outcome {
  if (card.status === 'completed' || card.status === 'in_progress') return card.status;
  return action === 'reject' ? 'rejected' : 'cancelled';
}

function unnotedEntry({ id, card, revisedAt, senderId, conversationPath }: CardMessage): LogEntry {
  const action = card.status === 'cancelled' ? undefined : 'approve';
  const { title, tasks, planPath } = card;
  const outcome = closedOutcome(card);
  return {
    id,
    at: revisedAt,
    action,
    agentName: agentNameOf(senderId),
    title,
    tasks,
    outcome,
    conversationPath,
    planPath,
  };
}

/** Notes say who meant what; cards say how it ended. Newest first, without test conversations. */
export function buildDecisionLog(notes: readonly Note[], cards: readonly CardMessage[], since: Instant): LogEntry[] {
  const cardsById = new Map(cards.map((message) => [message.id, message.card]));
  const failures = notes.filter((note) => note.kind === 'failure');
  const decisions = notes.filter((note) => note.kind === 'decision').sort((a, b) => a.attempt - b.attempt);
  const latest = new Map(decisions.map((note) => [note.cardId, note]));

  const noted = decisions.map((note): LogEntry => {
    const failure = failureReason(failures, note);
    const outcome = outcomeOf(
      note,
      cardsById.get(note.cardId),
      failure !== undefined,
      latest.get(note.cardId) === note,
    );
    return {
      id: note.actionId,
      at: note.storedAt,
      decidedBy: note.decidedBy,
      action: note.action,
      agentName: note.agentName,
      title: note.seen.title,
      feedback: note.feedback,
      tasks: note.seen.tasks,
      outcome,
      failure: outcome === 'failed' ? failure : undefined,
      conversationPath: note.conversationPath,
      planPath: note.planPath,
    };
  });
  const unnoted = cards.filter(({ id, card, storedAt }) => card.lastActionId && !latest.has(id) && storedAt > since);
  return [...noted, ...unnoted.map(unnotedEntry)]
    .filter((entry) => !isTestConversation(entry.conversationPath))
    .sort((a, b) => b.at - a.at);
}
