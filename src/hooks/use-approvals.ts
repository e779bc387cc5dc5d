import { useMemo } from 'react';
import { useStore } from 'zustand';
import { type Decision, decisionOf } from '../domain/decision.ts';
import type { PlanProjection } from '../domain/plan.ts';
import { needsPerson, type QueueItem } from '../domain/queue.ts';
import type { ConversationWork } from '../domain/work.ts';
import type { SyncState } from '../store/sync.ts';
import { useDatabase } from './use-database.ts';

/** Everything in the queue, dismissed items included. */
export function useApprovals(): readonly QueueItem[] {
  return useStore(useDatabase().plans.state, (state) => state.queue);
}

export function useWaitingCount(): number {
  return useStore(useDatabase().plans.state, (state) => state.queue.filter(needsPerson).length);
}

export function useConnection(): SyncState {
  return useStore(useDatabase().sync.state);
}

export function useWork(conversationPath: string): ConversationWork {
  const { plans } = useDatabase();
  return useStore(plans.state, () => plans.work(conversationPath));
}

export function useDecision(plan: PlanProjection): Decision | undefined {
  const local = useStore(useDatabase().decisionStates, (all) => all.get(plan.key));
  return useMemo(() => decisionOf(plan, local), [plan, local]);
}
