import { useEffect, useEffectEvent } from 'react';
import { needsPerson, type QueueItem } from '../domain/queue.ts';
import { useConnection } from './use-approvals.ts';
import { useDatabase } from './use-database.ts';

// Long enough to learn whether a new plan is the revision of one that was closed.
const ARRIVAL_SETTLE_MS = 400;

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
