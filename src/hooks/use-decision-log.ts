import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { LogEntry } from '../domain/decision-log.ts';
import type { QueueItem } from '../domain/queue.ts';
import { decisionLogQuery } from '../store/decision-log-query.ts';
import { useDatabase } from './use-database.ts';

const REFETCH_DELAY_MS = 1000;

// A plan that is decided elsewhere can leave the queue before its note is seen.
const decisionsIn = (queue: readonly QueueItem[]): string =>
  queue.map(({ plan }) => (plan ? `${plan.key}${plan.note?.actionId}${plan.status}` : '')).join('');

export function useDecisionLog(days: number | undefined): UseQueryResult<LogEntry[]> {
  const db = useDatabase();
  const query = useQuery(decisionLogQuery(db, days));
  const { refetch } = query;
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = db.plans.state.subscribe(({ queue }, before) => {
      if (decisionsIn(queue) === decisionsIn(before.queue)) return;
      timer ??= setTimeout(() => {
        timer = undefined;
        void refetch();
      }, REFETCH_DELAY_MS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [db, refetch]);
  return query;
}
