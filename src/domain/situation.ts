import type { ChatMessage } from './message.ts';
import { isOpenStatus, type PlanProjection, planAtStake } from './plan.ts';
import { isStepMessage } from './step-message.ts';
import type { ConversationWork } from './work.ts';

// A message is written for the plan as the operator saw it. These are kept with it, and compared just before it is sent.

/** The plan that any message would move, and where it stands. Empty when there is none. */
export function stakeOf({ plans }: ConversationWork): string {
  const plan = planAtStake(plans);
  return plan ? `${plan.key} ${plan.phase?.name ?? plan.status}` : '';
}

export const stakeWhileRunning = (plan: PlanProjection): string => `${plan.key} running`;

/** All that Continue, Run and Retry depend on. */
export function situationOf({ plans, failure }: ConversationWork, messages: readonly ChatMessage[]): string {
  const open = plans
    .filter((plan) => isOpenStatus(plan.status))
    .map(({ key, phase, tasks }) => [
      key,
      phase?.name,
      tasks.flatMap(({ status }, index) => (status === 'pending' ? [] : [index, status])),
    ]);
  return JSON.stringify([open, failure?.key, messages.findLast(isStepMessage)?.id]);
}
