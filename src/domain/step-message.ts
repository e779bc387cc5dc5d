import type { ChatMessage } from './message.ts';
import type { PlanProjection, PlanTask } from './plan.ts';

export const STEP_PREFIX = 'step-';

export const CONTINUE_TEXT = 'continue';

export const isStepMessage = (message: ChatMessage): boolean => !!message.clientId?.startsWith(STEP_PREFIX);

export function runTaskText(plan: PlanProjection, task: PlanTask): string {
  return `Run task ${plan.tasks.indexOf(task) + 1}: ${task.title}`;
}

/**
 * The id of the message that starts a task. Every tab derives the same one, so the server stores it once and one task runs.
 * A card's id is unique across conversations; the attempt counts earlier messages that did not get the task done.
 */
export function stepMessageId(plan: PlanProjection, task: PlanTask, stored: readonly ChatMessage[]): string {
  const prefix = `${STEP_PREFIX}${plan.key}-${plan.tasks.indexOf(task) + 1}-`;
  return prefix + (stored.filter((message) => message.clientId?.startsWith(prefix)).length + 1);
}

export const retryMessageId = (failureKey: string): string => `retry-${failureKey}`;
