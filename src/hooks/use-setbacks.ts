import { useEffect, useEffectEvent } from 'react';
import { type Decision, wasNotApplied } from '../domain/decision.ts';
import type { QueueItem } from '../domain/queue.ts';
import { useDatabase } from './use-database.ts';

/** Calls back when a decision that the server had accepted comes to nothing. By then the operator may have moved on. */
export function useSetbacks(listener: (item: QueueItem, decision: Decision) => void): void {
  const db = useDatabase();
  const onSetback = useEffectEvent(listener);
  useEffect(
    () =>
      db.decisionStates.subscribe((states, before) => {
        for (const [cardId, decision] of states) {
          const isSetback = wasNotApplied(decision) || decision.state === 'unconfirmed';
          if (!isSetback || before.get(cardId)?.state !== 'accepted') continue;
          const item = db.plans.state.getState().queue.find(({ id }) => id === cardId);
          if (item) onSetback(item, decision);
        }
      }),
    [db],
  );
}
