import { NO_FEEDBACK } from '../../domain/feedback.ts';
import type { PlanAction } from '../../domain/note.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useDecide } from '../../hooks/use-decide.ts';
import { announce } from '../../ui/announcer.tsx';
import type { Rejection } from './use-rejection.ts';

/** The function gives whether the server has the decision. */
export function useSendDecision(
  plan: PlanProjection,
  { text, setFeedback }: Rejection,
): (action: PlanAction, closes?: boolean) => Promise<boolean> {
  const { decide } = useDecide();
  return async (action, closes) => {
    if (!(await decide(plan, action, action === 'reject' ? { feedback: text, closes } : undefined))) return false;
    announce(action === 'approve' ? 'Approval sent' : 'Rejection sent');
    // The card may be gone from the screen before the plan shows the outcome. The text comes back if that is bad.
    if (action === 'reject') setFeedback(NO_FEEDBACK);
    return true;
  };
}
