import { useMemo, useState } from 'react';
import * as v from 'valibot';
import { type Feedback, NO_FEEDBACK } from '../domain/feedback.ts';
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
export function useFeedbackDraft(planKey: string): [Feedback, (feedback: Feedback) => void] {
  const data = useDatabase().data.within('draft').within('feedback');
  const [feedback, setFeedback] = useState<Feedback>(() => data.get(planKey, feedbackSchema) ?? NO_FEEDBACK);
  const save = (next: Feedback): void => {
    if (next.comment || Object.values(next.taskNotes).some(Boolean)) data.set(planKey, next);
    else data.remove(planKey);
    setFeedback(next);
  };
  return [feedback, save];
}
