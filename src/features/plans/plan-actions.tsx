import { Check, X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { flushSync } from 'react-dom';
import { canDecide, type Decision } from '../../domain/decision.ts';
import { NO_FEEDBACK } from '../../domain/feedback.ts';
import type { PlanAction } from '../../domain/note.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useConnection } from '../../hooks/use-approvals.ts';
import { useDecide } from '../../hooks/use-decide.ts';
import { announce } from '../../ui/announcer.tsx';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { ActionButton } from './action-button.tsx';
import { DecisionNotice } from './decision-notice.tsx';
import { RejectForm } from './reject-form.tsx';
import type { Rejection } from './use-rejection.ts';
import { approveLabel } from './wording.ts';

interface PlanActionsProps {
  plan: PlanProjection;
  decision: Decision | undefined;
  rejection: Rejection;
}

export function PlanActions({ plan, decision, rejection }: PlanActionsProps): ReactElement {
  const { decide } = useDecide();
  const { form, setForm, feedback, setFeedback, text } = rejection;
  // A chat can show its plan before the first read has brought the note that says it is decided.
  const isOpen = useConnection().hasLoaded && canDecide(plan, decision);
  const rejectButton = useRef<HTMLButtonElement>(null);
  const closeForm = (): void => {
    flushSync(() => setForm('closed'));
    rejectButton.current?.focus();
  };

  const send = async (action: PlanAction, closes?: boolean): Promise<boolean> => {
    if (!(await decide(plan, action, action === 'reject' ? { feedback: text, closes } : undefined))) return false;
    announce(action === 'approve' ? 'Approval sent' : 'Rejection sent');
    // The card may be gone from the screen before the plan shows the outcome. The text comes back if that is bad.
    if (action === 'reject') setFeedback(NO_FEEDBACK);
    return true;
  };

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
