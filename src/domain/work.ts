import {
  type ChatMessage,
  isAnswer,
  isCard,
  isFailureReason,
  isStepPauseReason,
  isUnreadablePlan,
  isUserText,
} from './message.ts';
import { latestDismissal } from './note.ts';
import { agentNameOf } from './paths.ts';
import { isOpenStatus, isOpenTask, type PlanProjection, type PlanTask } from './plan.ts';
import { phaseOf } from './plan-phase.ts';
import { type PlanSources, projectPlans } from './project-plans.ts';
import { isStepMessage } from './step-message.ts';
import type { Instant } from './time.ts';
import { isRunning, NO_TURN, projectTurn, type TurnState } from './turn.ts';

export interface FailedTurn {
  /** The id of the message that reports it. */
  key: string;
  conversationPath: string;
  agentName?: string;
  reason: string;
  text: string;
  at: Instant;
  isDismissed: boolean;
  /** The plan that the turn was carrying out. */
  planKey?: string;
  /** The task that a retry would start, when the turn was carrying out a plan. */
  nextTask?: PlanTask;
}

/** Where one conversation stands. The queue and the chat both read this, so they cannot disagree. */
export interface ConversationWork {
  plans: readonly PlanProjection[];
  turn: TurnState;
  failure?: FailedTurn;
}

/** A failure's reason, beside the server's finish reasons. */
export const UNREADABLE_PLAN = 'unreadable_plan';

export const NO_WORK: ConversationWork = { plans: [], turn: NO_TURN };

function failureOf(
  { messages, notes }: PlanSources,
  plans: readonly PlanProjection[],
  turn: TurnState,
): FailedTurn | undefined {
  const last = messages.findLast((message) => message.kind === 'text' || isCard(message) || isUnreadablePlan(message));
  if (!last || turn.activeAt > last.writtenAt) return undefined;
  const hasFailed = isAnswer(last) && isFailureReason(last.finishReason);
  if (!hasFailed && !isUnreadablePlan(last)) return undefined;
  return {
    key: last.id,
    conversationPath: last.conversationPath,
    agentName: agentNameOf(last.senderId),
    reason: (hasFailed && last.finishReason) || UNREADABLE_PLAN,
    text: last.kind === 'unreadable' ? `The server holds ${last.problem}.` : last.content,
    at: last.writtenAt,
    planKey: plans.findLast(({ status, tasks }) => status === 'in_progress' && tasks.some(isOpenTask))?.key,
    nextTask: plans
      .findLast(({ status, mode }) => status === 'in_progress' && mode !== 'manual')
      ?.tasks.find(isOpenTask),
    isDismissed: latestDismissal(notes, last.id)?.isDismissed ?? false,
  };
}

export function projectWork(sources: PlanSources, signalled: TurnState): ConversationWork {
  const plans = projectPlans(sources);
  const turn = projectTurn(sources.messages, plans, signalled);
  return {
    plans: plans.map((plan) =>
      plan.status === 'in_progress' ? { ...plan, phase: phaseOf(plan, plans, turn, sources.messages) } : plan,
    ),
    turn,
    failure: failureOf(sources, plans, turn),
  };
}

export function hasOpenWork({ plans, failure }: ConversationWork): boolean {
  return failure !== undefined || plans.some((plan) => isOpenStatus(plan.status));
}

/** Drops the messages that the projection never looks at, so the index does not grow with small talk. */
export function messagesThatMatter(messages: readonly ChatMessage[]): readonly ChatMessage[] {
  const seenSinceCard = new Set<string>();
  const lastAsked = messages.findLastIndex(isUserText);
  const firstAnswer = messages.find((message, index) => index > lastAsked && isAnswer(message));
  const matters = (message: ChatMessage): boolean => {
    if (isCard(message)) seenSinceCard.clear();
    if (isCard(message) || isUnreadablePlan(message) || message.kind === 'task-update') return true;
    if (!isAnswer(message) && !isUserText(message)) return false;
    const isLatestOfRole = !seenSinceCard.has(message.role);
    seenSinceCard.add(message.role);
    return isLatestOfRole || message === firstAnswer || isStepMessage(message);
  };
  return messages.toReversed().filter(matters).reverse();
}

/** The turn is known to have ended, but its answer, its card or its last task update has not been delivered. */
export function awaitsDelivery({ plans, turn }: ConversationWork, messages: readonly ChatMessage[]): boolean {
  if (isRunning(turn) || turn.endReason === undefined) return false;
  if (isStepPauseReason(turn.endReason)) return plans.some((plan) => plan.phase?.name === 'running');
  const last = messages.findLast((message) => isAnswer(message) || isCard(message));
  return turn.endReason !== 'max_continuation_depth' && (last?.writtenAt ?? 0) < turn.activeAt;
}
