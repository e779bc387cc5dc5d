import { isRunning } from '../domain/turn.ts';
import { retryDelay, sleep } from '../raisin/delays.ts';
import { jobFailure, STOP_HANDLER } from '../raisin/jobs.ts';
import type { ConversationStore } from './conversation-store.ts';
import type { Database } from './database.ts';

/** Resolves once the turn has really ended. The receipt alone means only that the request is queued. */
export async function stopAgent(db: Database, store: ConversationStore): Promise<void> {
  const { conversation } = store.getSnapshot();
  if (!conversation) return;
  const { executionId } = await db.conversations.requestStop(conversation);
  const deadline = db.environment.now() + db.timings.confirmation;
  for (let round = 1; isRunning(db.plans.work(store.path).turn) && !db.closed.aborted; round++) {
    const reason = await jobFailure(db.sql, STOP_HANDLER, executionId);
    if (reason) throw new Error(reason);
    if (db.environment.now() > deadline) throw new Error('The server has not confirmed it.');
    await sleep(retryDelay(db.timings.retry, round), db.closed);
    await db.sync.refreshQuietly(store.path);
  }
}
