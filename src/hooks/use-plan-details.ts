import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { PlanProjection } from '../domain/plan.ts';
import { waitAtMost } from '../raisin/delays.ts';
import { loadPlanDetails } from '../store/plan-details.ts';
import { useConnection } from './use-approvals.ts';
import { useDatabase } from './use-database.ts';

const BULK_WAIT_MS = 5000;

/** Fills in `plan.details`, and reads them again when the plan has moved on. */
export function usePlanDetails(plan: PlanProjection | undefined): void {
  const db = useDatabase();
  const { connection } = useConnection();
  useQuery({
    queryKey: ['plan-details', plan?.planPath, plan?.detailsVersion],
    queryFn: async () => (plan ? loadPlanDetails(db, plan).then(() => null) : null),
    enabled: plan !== undefined && plan.details !== 'unreadable' && connection !== 'reconnecting',
    gcTime: 0,
    retry: true,
  });
}

/** The plans with their details, fixed from then on: a bulk decision is about exactly what was read. */
export function useFrozenPlans(plans: readonly PlanProjection[]): readonly PlanProjection[] | undefined {
  const db = useDatabase();
  const [frozen, setFrozen] = useState<readonly PlanProjection[]>();
  useEffect(() => {
    const unpins = plans.map((plan) => db.plans.pin(plan.conversationPath));
    void waitAtMost(BULK_WAIT_MS, Promise.allSettled(plans.map((plan) => loadPlanDetails(db, plan)))).then(() =>
      setFrozen(plans.map((plan) => db.plans.plan(plan.conversationPath, plan.key) ?? plan)),
    );
    return () => {
      for (const unpin of unpins) unpin();
    };
  }, [db, plans]);
  return frozen;
}
