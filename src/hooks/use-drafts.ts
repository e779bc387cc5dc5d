import { useEffect, useMemo, useState } from 'react';
import * as v from 'valibot';
import { wasNotApplied } from '../domain/decision.ts';
import { type Feedback, NO_FEEDBACK } from '../domain/feedback.ts';
import type { PlanProjection } from '../domain/plan.ts';
import { feedbackDrafts } from '../store/feedback-drafts.ts';
import { useDecision } from './use-approvals.ts';
import { useDatabase } from './use-database.ts';

const feedbackSchema = v.object({ comment: v.string(), taskNotes: v.record(v.string(), v.string()) });

export interface MessageDrafts {
  read(key: string): string;
  write(key: string, text: string): void;
}

/** Written on every keystroke and held in no React state, so typing renders nothing and a crash loses nothing. */
export function useMessageDrafts(): MessageDrafts {
  const db = useDatabase();
  return useMemo(() => {
    const data = db.data.within('draft').within('message');
    return {
      read: (key) => data.get(key, v.string()) ?? '',
      write: (key, text) => (text ? data.set(key, text) : data.remove(key)),
    };
  }, [db]);
}

/** Half-written feedback on one plan. Mount it with the plan's key as the React key. */
export function useFeedbackDraft(plan: PlanProjection): [Feedback, (feedback: Feedback) => void] {
  const data = feedbackDrafts(useDatabase().data);
  const read = (): Feedback => data.get(plan.key, feedbackSchema) ?? NO_FEEDBACK;
  const [feedback, setFeedback] = useState(read);
  const mayHaveComeBack = wasNotApplied(useDecision(plan));
  useEffect(() => {
    if (mayHaveComeBack && feedback === NO_FEEDBACK) setFeedback(read());
  });
  const save = (next: Feedback): void => {
    if (next.comment || Object.values(next.taskNotes).some(Boolean)) data.set(plan.key, next);
    else data.remove(plan.key);
    setFeedback(next);
  };
  return [feedback, save];
}
