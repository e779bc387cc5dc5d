import type { ReactElement } from 'react';
import { canDecide } from '../../domain/decision.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useDecision } from '../../hooks/use-approvals.ts';
import { useDecide } from '../../hooks/use-decide.ts';
import { Button } from '../../ui/button.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from '../plans/action-button.tsx';

function consequence({ requiresApproval, phase }: PlanProjection): { warning: string; send: string } {
  if (requiresApproval) {
    const warning =
      'A plan is waiting for your decision. A message does not approve it, and newer servers cancel the plan when one arrives.';
    return { warning, send: 'Send as a message' };
  }
  if (phase?.name === 'paused') {
    return {
      warning: `This plan is paused, and any message starts its next task: ${phase.next.title}${phase.next.isUnapproved ? ' (added later, not approved)' : ''}. To go no further, send nothing.`,
      send: 'Send and run the next task',
    };
  }
  return {
    warning: 'A step is running. A message sent now can start the next task as soon as this one ends.',
    send: 'Send and let the next task run',
  };
}

interface SendChoicesProps {
  plan: PlanProjection;
  onSend: () => void;
  /** Calls back with the typed text. */
  onReject: (sendRejection: (feedback: string) => Promise<boolean>) => void;
  onCancel: () => void;
}

export function SendChoices({ plan, onSend, onReject, onCancel }: SendChoicesProps): ReactElement {
  const { warning, send } = consequence(plan);
  const { decide } = useDecide();
  const canReject = canDecide(plan, useDecision(plan));
  return (
    <fieldset
      aria-label="What should this message do?"
      className="mb-2 min-w-0 space-y-2 rounded-xl border bg-sunken p-3"
      onKeyDown={(event) => event.key === 'Escape' && onCancel()}
    >
      <p role="alert" className="wrap-anywhere text-sm">
        <VisibleText text={warning} />
      </p>
      <div className="flex flex-wrap gap-2">
        {canReject && (
          <ActionButton
            variant="primary"
            onAct={() => void onReject((feedback) => decide(plan, 'reject', { feedback }))}
          >
            Reject the plan with this feedback
          </ActionButton>
        )}
        <ActionButton variant={plan.requiresApproval ? 'secondary' : 'primary'} onAct={() => void onSend()}>
          {send}
        </ActionButton>
        {/* The focus goes to the harmless choice, so that a second Enter starts nothing. */}
        <Button autoFocus variant="quiet" onClick={onCancel}>
          Keep editing
        </Button>
      </div>
    </fieldset>
  );
}
