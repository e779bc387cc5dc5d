import { type ChatMessage, isAnswer, isFailureReason, isStepPauseReason, isUserText } from './message.ts';
import { isOpenStatus, isOpenTask, type PlanPhase, type PlanProjection } from './plan.ts';
import { isStepMessage } from './step-message.ts';
import { isRunning, type TurnState } from './turn.ts';

/** A pause is announced before the step's updates are delivered, and until then the next task is not known. */
function isStepDelivered(plan: PlanProjection, messages: readonly ChatMessage[]): boolean {
  const last = messages.findLast(
    (message) => isUserText(message) || (message.kind === 'task-update' && message.update.task),
  );
  const isCompletion = last?.kind === 'task-update' && last.update.task?.status !== 'in_progress';
  const cardShowsProgress = messages.some(
    (message) => message.id === plan.key && message.kind === 'plan' && !message.card.tasks.every(isOpenTask),
  );
  return isCompletion || cardShowsProgress;
}

/** Another client's message, written while a step ran, is queued by the server, and starts the next step at once. */
function hasQueuedMessage(plan: PlanProjection, messages: readonly ChatMessage[]): boolean {
  const isEnd = (message: ChatMessage): boolean =>
    isAnswer(message) || (message.kind === 'task-update' && !!message.update.task && !isOpenTask(message.update.task));
  const sinceApproval = messages.filter(({ writtenAt }) => writtenAt > (plan.note?.storedAt ?? plan.proposedAt));
  const steps = sinceApproval.filter((message) => isUserText(message) || isEnd(message));
  const [before, message, end] = [steps.at(-3), steps.at(-2), steps.at(-1)];
  const wasMidStep = before ? !isEnd(before) : plan.note !== undefined;
  return wasMidStep && !!message && isUserText(message) && !isStepMessage(message) && end?.kind === 'task-update';
}

/** Where an approved plan stands. It is paused only on evidence that the turn has ended, never on silence. */
export function phaseOf(
  plan: PlanProjection,
  plans: readonly PlanProjection[],
  turn: TurnState,
  messages: readonly ChatMessage[],
): PlanPhase {
  const isCurrent = plans.findLast((other) => isOpenStatus(other.status)) === plan;
  const pauseWasAnnounced = isStepPauseReason(turn.endReason);
  if (
    isCurrent &&
    (isRunning(turn) || (pauseWasAnnounced && (!isStepDelivered(plan, messages) || hasQueuedMessage(plan, messages))))
  ) {
    const editedAt = messages.find(({ id }) => id === plan.key)?.revisedAt ?? 0;
    return { name: 'running', lastActivityAt: Math.max(turn.activeAt, turn.endedAt, editedAt) };
  }

  const next = plan.tasks.find(isOpenTask);
  if (!next) return { name: 'finished' };

  const since = Math.max(turn.endedAt, plan.note?.storedAt ?? 0);
  const lastDone = plan.tasks.findLast((task) => task.status === 'completed');
  const endedInStepMode =
    plan.mode === 'step_by_step' && !isFailureReason(turn.endReason) && (lastDone ?? plan.note) !== undefined;
  if (isCurrent && (pauseWasAnnounced || endedInStepMode)) return { name: 'paused', since, next, lastDone };

  // On servers with agent runs, any message cancels a plan that is pending.
  const canSend = !isRunning(turn) && !plans.some((other) => other.requiresApproval);
  return { name: 'idle', since, canRunTasks: canSend && (plan.mode ?? 'manual') === 'manual' };
}
