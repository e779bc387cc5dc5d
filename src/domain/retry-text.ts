import { type ChatMessage, isCard, isUserText } from './message.ts';
import { type PlanProjection, wasRejected } from './plan.ts';
import { CONTINUE_TEXT } from './step-message.ts';
import type { Instant } from './time.ts';
import type { ConversationWork } from './work.ts';

const FINISH_TEXT = 'Your last reply failed. Finish it, and do not repeat anything that is already done.';

function revisionRequest({ note }: PlanProjection): string {
  return `Plan a revision of the plan that I rejected. ${note?.feedback ?? ''}`.trim();
}

/** What Retry sends after a failed turn. The operator's own words are repeated only if nothing came of them. */
export function retryText(
  { plans, failure }: ConversationWork,
  recent: readonly ChatMessage[],
  lastToolAt: Instant = 0,
): string {
  if (failure?.nextTask) return CONTINUE_TEXT;
  const asked = recent.findLast(isUserText);
  const askedAt = asked?.writtenAt ?? 0;
  const lastPlan = plans.at(-1);
  const wasDecidedSince = (lastPlan?.note?.storedAt ?? 0) > askedAt;
  if (lastPlan && wasRejected(lastPlan) && wasDecidedSince) return revisionRequest(lastPlan);
  const isResult = (message: ChatMessage): boolean =>
    isCard(message) ||
    message.kind === 'tool' ||
    (message.kind === 'task-update' && message.update.task?.status === 'completed');
  const hadResults =
    wasDecidedSince ||
    lastToolAt > askedAt ||
    recent.some((message) => message.writtenAt > askedAt && isResult(message));
  return asked && !hadResults ? asked.content : FINISH_TEXT;
}
