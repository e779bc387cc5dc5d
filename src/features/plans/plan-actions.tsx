import { Check, X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { flushSync } from 'react-dom';
import { canDecide, type Decision } from '../../domain/decision.ts';
import { NO_FEEDBACK } from '../../domain/feedback.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useConnection } from '../../hooks/use-approvals.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { ActionButton } from './action-button.tsx';
import { DecisionNotice } from './decision-notice.tsx';
import { RejectForm } from './reject-form.tsx';
import type { Rejection } from './use-rejection.ts';
import { useSendDecision } from './use-send-decision.ts';
import { approveLabel } from './wording.ts';

interface PlanActionsProps {
  plan: PlanProjection;
  decision: Decision | undefined;
  rejection: Rejection;
}

export function PlanActions({ plan, decision, rejection }: PlanActionsProps): ReactElement {
  const { form, setForm, feedback, setFeedback, text } = rejection;
  // A chat can show its plan before the first read has brought the note that says it is decided.
  const isOpen = useConnection().hasLoaded && canDecide(plan, decision);
  const rejectButton = useRef<HTMLButtonElement>(null);
  const closeForm = (): void => {
    flushSync(() => setForm('closed'));
    rejectButton.current?.focus();
  };

  const send = useSendDecision(plan, rejection);

  return (
    <>
      {decision && <DecisionNotice plan={plan} decision={decision} />}
      {!plan.requiresApproval && text && (
        <Notice
          title="Your feedback was not sent"
          actions={<Button onClick={() => setFeedback(NO_FEEDBACK)}>Discard it</Button>}
        >
          <p className="whitespace-pre-wrap">{text}</p>
        </Notice>
      )}
      {isOpen && form !== 'closed' && (
        <RejectForm
          feedback={feedback}
          takesFocus={form === 'opened'}
          onChange={setFeedback}
          onReject={(closes) => send('reject', closes)}
          onCancel={closeForm}
        />
      )}
      {isOpen && form === 'closed' && (
        <div className="flex flex-wrap gap-2">
          <ActionButton
            variant="primary"
            icon={Check}
            shortcut="a"
            data-testid="plan-approve"
            className="max-md:flex-1"
            onAct={() => send('approve')}
          >
            {approveLabel(plan)}
          </ActionButton>
          <ActionButton
            ref={rejectButton}
            icon={X}
            shortcut="r"
            isFirstHalf
            data-testid="plan-reject"
            onAct={() => void setForm('opened')}
          >
            Reject…
          </ActionButton>
        </div>
      )}
    </>
  );
}
