import type { PlanAction } from '../domain/note.ts';
import type { PlanProjection } from '../domain/plan.ts';
import { type DecideOptions, decisionsOf } from '../store/decisions.ts';
import { useDatabase } from './use-database.ts';

export interface DecisionActions {
  /** Gives whether the server has the decision. `useDecision` tells the rest. */
  decide(plan: PlanProjection, action: PlanAction, options?: DecideOptions): Promise<boolean>;
  retryDecision(plan: PlanProjection): Promise<void>;
  giveUpDecision(plan: PlanProjection): Promise<void>;
}

export function useDecide(): DecisionActions {
  const db = useDatabase();
  return {
    async decide(plan, action, options) {
      await decisionsOf(db).decide(plan, action, options);
      const state = decisionsOf(db).of(db.plans.plan(plan.conversationPath, plan.key) ?? plan)?.state;
      return state === 'accepted' || state === 'confirmed';
    },
    retryDecision: (plan) => decisionsOf(db).retry(plan),
    giveUpDecision: (plan) => decisionsOf(db).giveUp(plan),
  };
}
