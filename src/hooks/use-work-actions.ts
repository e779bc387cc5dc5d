import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { UnsentMessage } from '../domain/message.ts';
import type { PlanProjection, PlanTask } from '../domain/plan.ts';
import type { FailedTurn } from '../domain/work.ts';
import { outboxOf } from '../store/outbox.ts';
import { retryTurn, setDismissed, startTask } from '../store/work-actions.ts';
import { useDatabase } from './use-database.ts';

/** A message of this conversation that starts work (Continue, Run, Retry) and has not been delivered yet. */
export function useUnsent(conversationPath: string, idPrefix: string): UnsentMessage | undefined {
  return useStore(outboxOf(useDatabase()).unsent.state, (entries) =>
    entries.find((entry) => entry.conversationPath === conversationPath && entry.clientId.startsWith(idPrefix)),
  );
}

export interface WorkActions {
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
      !outboxOf(db)
        .unsent.all()
        .some((entry) => entry.conversationPath === path && entry.state === 'failed');
    return {
      startTask: (plan, task) => startTask(db, plan, task).then(() => nothingFailed(plan.conversationPath)),
      retryTurn: (failure) => retryTurn(db, failure).then(() => nothingFailed(failure.conversationPath)),
      setDismissed: (path, itemId, isDismissed) => setDismissed(db, path, itemId, isDismissed),
      retryMessage: (clientId) => outboxOf(db).retry(clientId),
      discardMessage: (clientId) => outboxOf(db).unsent.discard(clientId),
    };
  }, [db]);
}
