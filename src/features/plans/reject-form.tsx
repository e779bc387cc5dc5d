import { type ReactElement, useEffect, useRef } from 'react';
import type { Feedback } from '../../domain/feedback.ts';
import { Button } from '../../ui/button.tsx';
import { FIELD } from '../../ui/fields.tsx';
import { ActionButton } from './action-button.tsx';

interface RejectFormProps {
  feedback: Feedback;
  takesFocus: boolean;
  onChange: (feedback: Feedback) => void;
  onReject: (closes: boolean) => Promise<boolean>;
  onCancel: () => void;
}

export function RejectForm({ feedback, takesFocus, onChange, onReject, onCancel }: RejectFormProps): ReactElement {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (takesFocus) field.current?.focus();
  }, [takesFocus]);
  return (
    <div className="grid gap-2">
      <textarea
        ref={field}
        data-testid="plan-reject-feedback"
        aria-label="Feedback (optional)"
        placeholder="What should change? (optional)"
        dir="auto"
        value={feedback.comment}
        className={`${FIELD} field-sizing-content max-h-40 min-h-16 resize-none`}
        onChange={(event) => onChange({ ...feedback, comment: event.target.value })}
        onKeyDown={(event) => event.key === 'Escape' && !event.nativeEvent.isComposing && onCancel()}
      />
      <div className="flex flex-wrap gap-2">
        <ActionButton
          variant="primary"
          data-testid="plan-reject-confirm"
          title="Ctrl+Enter"
          onAct={() => onReject(false)}
        >
          Reject and ask for a revision
        </ActionButton>
        <ActionButton
          title="The agent still answers, but its next plan stays out of the queue"
          onAct={() => onReject(true)}
        >
          Reject and close
        </ActionButton>
        <Button variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
