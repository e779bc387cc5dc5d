import type { PlanAction } from './note.ts';
import type { PlanProjection } from './plan.ts';
import { tookEffect } from './plan.ts';

export type Decision = { action: PlanAction } & (
  | { state: 'sending' }
  /** The server has queued it, which says nothing of the outcome. */
  | { state: 'accepted' }
  /** The stored card shows it. */
  | { state: 'confirmed' }
  /** It may or may not have arrived. Sending it again is safe. */
  | { state: 'unconfirmed' }
  | { state: 'failed'; reason: string }
  /** It was not carried out, because the plan had changed, had been decided elsewhere, or is gone. */
  | { state: 'stale'; cause: 'changed' | 'decided' | 'gone' }
);

export const wasNotApplied = (decision: Decision | undefined): boolean =>
  decision?.state === 'failed' || decision?.state === 'stale';

/** What to tell the operator, from the stored plan and from what this tab knows of its own attempt. */
export function decisionOf(plan: PlanProjection, local: Decision | undefined): Decision | undefined {
  if (plan.requiresApproval) {
    // Whatever became of this tab's attempt, another decision has since been recorded.
    const isOvertaken = local?.state === 'failed' || (local?.state === 'stale' && local.cause !== 'decided');
    if (plan.note && (!local || isOvertaken)) return { state: 'accepted', action: plan.note.action };
    const failed = plan.failedDecision;
    return local ?? (failed && { state: 'failed', action: failed.note.action, reason: failed.reason });
  }
  if (local?.state === 'stale' && local.cause === 'decided') return local;
  const action = local && local.state !== 'stale' ? local.action : plan.note?.action;
  if (!action) return undefined;
  return tookEffect(plan.note?.action === action ? plan.note : { action }, plan)
    ? { state: 'confirmed', action }
    : { state: 'stale', action, cause: 'decided' };
}

/** Approve and Reject are offered only while no decision can be on its way. */
export function canDecide(plan: PlanProjection, decision: Decision | undefined): boolean {
  if (!plan.requiresApproval) return false;
  return !decision || decision.state === 'failed' || (decision.state === 'stale' && decision.cause === 'changed');
}
