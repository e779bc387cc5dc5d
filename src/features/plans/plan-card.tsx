import { type KeyboardEvent, type ReactElement, type ReactNode, use } from 'react';
import { canDecide } from '../../domain/decision.ts';
import { type PlanProjection, wasRejected } from '../../domain/plan.ts';
import { useDecision, useWork } from '../../hooks/use-approvals.ts';
import { usePlanDetails } from '../../hooks/use-plan-details.ts';
import { isEnter } from '../../ui/fields.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { TriageContext } from './action-button.tsx';
import { NoActivity } from './no-activity.tsx';
import { PlanActions } from './plan-actions.tsx';
import { PlanSummary } from './plan-summary.tsx';
import { PlanTasks } from './plan-tasks.tsx';
import { useRejection } from './use-rejection.ts';
import { useSendDecision } from './use-send-decision.ts';

interface PlanCardProps {
  plan: PlanProjection;
  /** Fills its pane, as in the queue, instead of sitting in a timeline. */
  isPane?: boolean;
  /** More for the pinned bar. */
  children?: ReactNode;
}

/** The one view of a plan, in the chat and in the queue. Give it the plan's key as its React key. */
export function PlanCard({ plan, isPane, children }: PlanCardProps): ReactElement {
  const decision = useDecision(plan);
  const rejection = useRejection(plan);
  const hasFailed = useWork(plan.conversationPath).failure?.planKey === plan.key;
  usePlanDetails(plan);
  const isWritingFeedback = canDecide(plan, decision) && rejection.form !== 'closed';
  const send = useSendDecision(plan, rejection);
  const { onHandled } = use(TriageContext);
  const sendOnCtrlEnter = async (event: KeyboardEvent): Promise<void> => {
    const isSend = isWritingFeedback && isEnter(event) && (event.metaKey || event.ctrlKey) && !event.repeat;
    if (!isSend) return;
    event.preventDefault();
    if (await send('reject', false)) onHandled();
  };
  const frame = isPane
    ? 'min-h-full'
    : `overflow-clip rounded-xl border shadow-xs ${plan.requiresApproval ? 'border-accent' : ''}`;
  return (
    <article
      data-testid="plan-card"
      data-status={plan.status}
      data-decision={decision?.state}
      aria-label="Plan"
      tabIndex={-1}
      onKeyDown={sendOnCtrlEnter}
      className={`flex flex-col bg-surface outline-none ${frame}`}
    >
      <PlanSummary plan={plan} hasFailed={hasFailed} />
      <PlanTasks plan={plan} rejection={isWritingFeedback ? rejection : undefined} />
      <div
        className={`bottom-0 mt-auto grid grid-cols-1 gap-2 border-t bg-surface px-4 py-3 empty:hidden ${isPane || plan.requiresApproval ? 'sticky' : ''}`}
      >
        <PlanActions plan={plan} decision={decision} rejection={rejection} />
        {wasRejected(plan) && plan.note?.feedback && (
          <blockquote dir="auto" className="wrap-anywhere whitespace-pre-wrap border-l-2 pl-2.5 text-sm">
            <VisibleText text={plan.note.feedback} />
          </blockquote>
        )}
        {plan.phase?.name === 'idle' && !plan.phase.canRunTasks && plan.mode !== 'manual' && (
          <p className="text-muted text-sm">
            The agent is not working on this plan, and tasks are still open. Any message to it can start them.
          </p>
        )}
        {isPane && plan.phase?.name === 'running' && <NoActivity since={plan.phase.lastActivityAt} />}
        {children}
      </div>
    </article>
  );
}
