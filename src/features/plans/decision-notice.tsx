import type { ReactElement } from 'react';
import type { Decision } from '../../domain/decision.ts';
import { type PlanProjection, wasRejected } from '../../domain/plan.ts';
import { toDate } from '../../domain/time.ts';
import { useDecide } from '../../hooks/use-decide.ts';
import { StatusBadge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { formatMoment } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ACTION_NOUNS, decisionStatus } from './wording.ts';

function whatHappened(plan: PlanProjection, cause: Extract<Decision, { state: 'stale' }>['cause']): string {
  if (cause === 'changed') return 'The plan changed after you saw it, so nothing was sent. Read it again.';
  if (cause === 'gone') return 'The plan is no longer on the server. Its conversation may have been deleted.';
  if (plan.requiresApproval)
    return `Another ${ACTION_NOUNS[plan.note?.action ?? 'approve']} of this plan was already on its way, from another tab or device.`;
  const outcome = plan.status !== 'cancelled' ? 'approved' : wasRejected(plan) ? 'rejected' : 'cancelled';
  return `This plan was ${outcome} elsewhere first.`;
}

/** Where a decision stands. It says "Approved" only when the stored card does. */
export function DecisionNotice({ plan, decision }: { plan: PlanProjection; decision: Decision }): ReactElement {
  const { retryDecision, giveUpDecision } = useDecide();
  const noun = ACTION_NOUNS[decision.action];
  const status = decisionStatus(decision);
  switch (decision.state) {
    case 'unconfirmed':
      return (
        <Notice
          tone="warn"
          title={status.label}
          isAlert
          actions={
            <>
              <Button onClick={() => retryDecision(plan)}>Retry</Button>
              <Button variant="quiet" onClick={() => giveUpDecision(plan)}>
                Decide again
              </Button>
            </>
          }
        >
          The server has not shown that the {noun} took effect. Retrying is safe: it cannot be applied twice.
        </Notice>
      );
    case 'failed':
      return (
        <Notice tone="bad" title={status.label} isAlert>
          The {noun} has not taken effect. <VisibleText text={decision.reason} />
        </Notice>
      );
    case 'stale':
      return (
        <Notice tone="warn" title={`Your ${noun} was not applied`} isAlert>
          {whatHappened(plan, decision.cause)}
        </Notice>
      );
    default:
      return (
        <p className="flex min-h-8 flex-wrap items-center gap-2 text-muted text-sm">
          <StatusBadge status={status} />
          {decision.state === 'sending' && `Your ${noun} is on its way.`}
          {decision.state === 'accepted' && `The ${noun} has not taken effect yet.`}
          {decision.state === 'confirmed' &&
            plan.note &&
            `by ${plan.note.decidedBy}, ${formatMoment(toDate(plan.note.storedAt))}`}
        </p>
      );
  }
}
