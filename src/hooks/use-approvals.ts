import { useEffect, useEffectEvent, useMemo } from 'react';
import { useStore } from 'zustand';
import { type Decision, decisionOf } from '../domain/decision.ts';
import type { UnsentMessage } from '../domain/message.ts';
import type { PlanAction } from '../domain/note.ts';
import type { PlanProjection, PlanTask } from '../domain/plan.ts';
import { needsPerson, type QueueItem } from '../domain/queue.ts';
import type { ConversationWork, FailedTurn } from '../domain/work.ts';
import type { DecideOptions } from '../store/decisions.ts';
import type { SyncState } from '../store/sync.ts';
import { retryTurn, setDismissed, startTask } from '../store/work-actions.ts';
import { useDatabase } from './use-database.ts';

// Long enough to learn whether a new plan is the revision of one that was closed.
const ARRIVAL_SETTLE_MS = 400;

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
  const local = useStore(useDatabase().decisions.state, (all) => all.get(plan.key));
  return useMemo(() => decisionOf(plan, local), [plan, local]);
}

/** A message of this conversation that starts work (Continue, Run, Retry) and has not been delivered yet. */
export function useUnsent(conversationPath: string, idPrefix: string): UnsentMessage | undefined {
  return useStore(useDatabase().outbox.state, (entries) =>
    entries.find((entry) => entry.conversationPath === conversationPath && entry.clientId.startsWith(idPrefix)),
  );
}

export interface WorkActions {
  /** Gives the decision's state once it is with the server, or known not to be. */
  decide(plan: PlanProjection, action: PlanAction, options?: DecideOptions): Promise<Decision | undefined>;
  retryDecision(plan: PlanProjection): Promise<void>;
  /** Gives whether the server has the message. */
  startTask(plan: PlanProjection, task: PlanTask): Promise<boolean>;
  retryTurn(failure: FailedTurn): Promise<boolean>;
  setDismissed(conversationPath: string, itemId: string, isDismissed: boolean): Promise<void>;
  retryMessage(clientId: string): Promise<void>;
  discardMessage(clientId: string): void;
}

export function useWorkActions(): WorkActions {
  const db = useDatabase();
  return useMemo(() => {
    const nothingFailed = (path: string): boolean =>
      !db.outbox.state.getState().some((entry) => entry.conversationPath === path && entry.state === 'failed');
    return {
      async decide(plan, action, options) {
        await db.decisions.decide(plan, action, options);
        return db.decisions.of(db.plans.plan(plan.conversationPath, plan.key) ?? plan);
      },
      retryDecision: (plan) => db.decisions.retry(plan),
      startTask: (plan, task) => startTask(db, plan, task).then(() => nothingFailed(plan.conversationPath)),
      retryTurn: (failure) => retryTurn(db, failure).then(() => nothingFailed(failure.conversationPath)),
      setDismissed: (path, itemId, isDismissed) => setDismissed(db, path, itemId, isDismissed),
      retryMessage: (clientId) => db.outbox.retry(clientId),
      discardMessage: (clientId) => db.outbox.discard(clientId),
    };
  }, [db]);
}

/** `isFirstTab` is true in exactly one of the tabs that call it for this item. */
export type ArrivalListener = (item: QueueItem, isFirstTab: () => Promise<boolean>) => void;

const arrivalKey = (item: QueueItem): string =>
  `${item.kind} ${item.id} ${item.plan?.tasks.filter((task) => task.status === 'completed').length}`;

/** Calls back once for each item that comes to need a person after the queue has loaded. */
export function useArrivals(listener: ArrivalListener): void {
  const db = useDatabase();
  const { hasLoaded } = useConnection();
  const onArrival = useEffectEvent(listener);
  useEffect(() => {
    if (!hasLoaded) return;
    const waiting = (): QueueItem[] => db.plans.state.getState().queue.filter(needsPerson);
    let known = new Set(waiting().map(arrivalKey));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const compare = (): void => {
      timer = undefined;
      const items = waiting();
      for (const item of items) {
        if (!known.has(arrivalKey(item))) onArrival(item, () => db.environment.tabs.claim(arrivalKey(item)));
      }
      // Dismissed items stay known, so that restoring one is no arrival.
      known = new Set(db.plans.state.getState().queue.map(arrivalKey));
    };
    const unsubscribe = db.plans.state.subscribe((state, before) => {
      if (state.queue !== before.queue) timer ??= setTimeout(compare, ARRIVAL_SETTLE_MS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [db, hasLoaded]);
}
