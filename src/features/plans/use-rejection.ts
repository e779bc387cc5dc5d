import { useEffect, useState } from 'react';
import { type Feedback, feedbackText, NO_FEEDBACK } from '../../domain/feedback.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useDecision } from '../../hooks/use-approvals.ts';
import { useFeedbackDraft } from '../../hooks/use-drafts.ts';

export interface Rejection {
  /** `restored` is a half-written one from before, which must not take the focus. */
  form: 'closed' | 'opened' | 'restored';
  setForm(form: Rejection['form']): void;
  feedback: Feedback;
  setFeedback(feedback: Feedback): void;
  text: string;
}

/** The feedback being written on a plan. It is kept until the plan is rejected with it, or the operator discards it. */
export function useRejection(plan: PlanProjection): Rejection {
  const [feedback, setFeedback] = useFeedbackDraft(plan);
  const text = feedbackText(feedback, plan.tasks);
  const [form, setForm] = useState<Rejection['form']>(text ? 'restored' : 'closed');
  // With no note, the only decision that can be confirmed is this tab's own.
  const isConfirmed = useDecision(plan)?.state === 'confirmed';
  const isSpent = text !== '' && plan.status === 'cancelled' && (plan.note ? plan.note.feedback === text : isConfirmed);
  useEffect(() => {
    if (isSpent) setFeedback(NO_FEEDBACK);
  });
  return { form, setForm, feedback, setFeedback, text: isSpent ? '' : text };
}
