// Not used here, but loaded now so that the first message does not wait for it.
import '../raisin/event-stream.ts';
import type { Database } from './database.ts';
import { decisionsOf } from './decisions.ts';
import { outboxOf } from './outbox.ts';

/** Picks up the decisions and messages that an earlier page left unfinished, whatever screen is open. */
export function resumeUnfinished(db: Database): void {
  decisionsOf(db);
  outboxOf(db);
}
