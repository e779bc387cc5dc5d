import { type ChatMessage, isAnswer, isCard, isUnreadablePlan, isUserText } from './message.ts';
import { type PlanProjection, tookEffect } from './plan.ts';
import type { Instant } from './time.ts';

/** One sign, from the stream or the agent's side, that a turn was running or had ended at some time. */
export interface TurnSignal {
  at: Instant;
  endReason?: string;
}

/** The latest signal of each sort. Signals merge by time, so their order of arrival does not matter. */
export interface TurnState {
  activeAt: Instant;
  endedAt: Instant;
  endReason?: string;
}

export const NO_TURN: TurnState = { activeAt: 0, endedAt: 0 };

export const isRunning = (turn: TurnState): boolean => turn.activeAt > turn.endedAt;

export function withSignal(turn: TurnState, { at, endReason }: TurnSignal): TurnState {
  if (endReason === undefined) return at > turn.activeAt ? { ...turn, activeAt: at } : turn;
  return at > turn.endedAt ? { ...turn, endedAt: at, endReason } : turn;
}

/** A decision made while the agent answered a message starts its turn after that answer. */
function turnStartOf(decidedAt: Instant, plan: PlanProjection, messages: readonly ChatMessage[]): Instant {
  const askedAt = messages.findLast(isUserText)?.writtenAt ?? 0;
  if (askedAt < plan.proposedAt || askedAt > decidedAt) return decidedAt;
  const answer = messages.find((message) => isAnswer(message) && message.writtenAt > askedAt);
  if (!answer || answer.finishReason === 'stopped') return decidedAt;
  // A message that was delivered late has its turn second.
  const hasActed = messages.some(
    ({ kind, writtenAt }) =>
      (kind === 'plan' || kind === 'task-update') && writtenAt > decidedAt && writtenAt < answer.writtenAt,
  );
  return hasActed ? decidedAt : Math.max(decidedAt, answer.writtenAt + 1);
}

function planSignals(plan: PlanProjection, card: ChatMessage, messages: readonly ChatMessage[]): TurnSignal[] {
  const proposal: TurnSignal = { at: plan.proposedAt, endReason: 'awaiting_plan_approval' };
  const decidedAt =
    plan.note && tookEffect(plan.note, plan) ? turnStartOf(plan.note.storedAt, plan, messages) : undefined;
  if (plan.status === 'cancelled') return decidedAt ? [proposal, { at: decidedAt }] : [proposal];
  if (plan.status === 'pending_approval' || plan.mode === 'manual') return [proposal];
  // Without a note, the card's last edit is the approval, as long as no task has moved since.
  const isUntouched = plan.tasks.every((task) => task.status === 'pending') && plan.status === 'in_progress';
  const wasApproved = plan.mode !== 'automatic' && (plan.lastActionId !== undefined || card.revisedAt > card.storedAt);
  return [{ at: decidedAt ?? (isUntouched && wasApproved ? card.revisedAt : plan.proposedAt) }];
}

/** What the stored messages say about the turn, on top of the signals seen elsewhere. */
export function projectTurn(
  messages: readonly ChatMessage[],
  plans: readonly PlanProjection[],
  signalled: TurnState,
): TurnState {
  const plansByCard = new Map(plans.map((plan) => [plan.key, plan]));
  const signals = messages.flatMap((message): TurnSignal[] => {
    if (isAnswer(message)) return [{ at: message.writtenAt, endReason: message.finishReason ?? 'stop' }];
    if (isUserText(message) || message.kind === 'task-update') return [{ at: message.writtenAt }];
    if (isUnreadablePlan(message)) return [{ at: message.writtenAt, endReason: 'error' }];
    const plan = isCard(message) ? plansByCard.get(message.id) : undefined;
    return plan ? planSignals(plan, message, messages) : [];
  });
  return signals.reduce(withSignal, signalled);
}

/** A call with no result is running only in the turn that started it. */
export function canStillFinish(call: { startedAt: Instant }, turn: TurnState): boolean {
  return isRunning(turn) && call.startedAt > turn.endedAt;
}
