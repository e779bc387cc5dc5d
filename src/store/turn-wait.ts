import { isFailureReason, isOnItsWay, isStepPauseReason } from '../domain/message.ts';
import type { PlanProjection } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { isRunning } from '../domain/turn.ts';
import { awaitsDelivery } from '../domain/work.ts';
import { sleep } from '../raisin/delays.ts';
import type { Database } from './database.ts';
import { savedAttempt, savedAttempts } from './decision-states.ts';
import type { Letter } from './letter.ts';
import type { UnsentLetters } from './unsent-letters.ts';

// A server queues a message behind the running turn, or starts a second turn beside it, and reports neither.
// The console could then not tell a pause or a failure from the gap between two turns, so the message waits here.

export function isBehindOwnMessage(unsent: UnsentLetters, { conversationPath }: Letter): boolean {
  return unsent
    .all()
    .some((other) => other.conversationPath === conversationPath && other.state === 'accepted' && isOnItsWay(other));
}

/** A message that landed just after an approval would start a task. Any tab of this browser may be sending one. */
function isBeingDecided({ data, environment, timings }: Database, plan: PlanProjection): boolean {
  if (!plan.requiresApproval) return false;
  const savedAt = savedAttempts(data).get(plan.key, savedAttempt)?.at ?? 0;
  return plan.note !== undefined || environment.now() - savedAt < timings.confirmation;
}

export function mustWait(db: Database, unsent: UnsentLetters, letter: Letter): boolean {
  const { conversationPath } = letter;
  const [work, messages] = [db.plans.work(conversationPath), db.plans.messages(conversationPath)];
  // A server with agent runs hands the message to the running turn.
  if (letter.situation !== undefined || messages.some(({ data }) => data?.run_id !== undefined)) return false;
  if (isBehindOwnMessage(unsent, letter)) return true;
  const { turn, plans } = work;
  if (plans.some((plan) => isBeingDecided(db, plan))) return true;
  // A turn that has gone quiet may never end, and a message is the way to carry on.
  const isRecent = (at: Instant): boolean => db.serverNow() - at < db.timings.quiet * 1000;
  const leavesPlanWaiting = isStepPauseReason(turn.endReason) || turn.endReason === 'awaiting_plan_approval';
  if (leavesPlanWaiting && awaitsDelivery(work, messages)) return isRecent(turn.endedAt);
  const viewers = db.sync.viewersOf(conversationPath);
  return isRunning(turn) && (viewers.length > 0 ? viewers.some((one) => !one.isQuiet()) : isRecent(turn.activeAt));
}

/** Resolves when the letter need not wait any more, or is gone. */
export async function awaitTurnEnd(db: Database, unsent: UnsentLetters, letter: Letter): Promise<void> {
  const unpin = db.plans.pin(letter.conversationPath);
  const over = new AbortController();
  const check = (): void => {
    if (db.closed.aborted || !unsent.find(letter.clientId) || !mustWait(db, unsent, letter)) over.abort();
  };
  const cleanUps = [unpin, db.plans.state.subscribe(check), unsent.state.subscribe(check)];
  for (check(); !over.signal.aborted; check()) {
    await sleep(db.timings.poll, over.signal);
    // An open conversation does its own asking.
    if (db.sync.viewersOf(letter.conversationPath).length === 0) await db.sync.refreshQuietly(letter.conversationPath);
  }
  for (const cleanUp of cleanUps) cleanUp();
}

/** A message that was written to follow a turn must not go out by itself if that turn broke off. */
export function interruptionBefore({ plans }: Database, { conversationPath, after }: Letter): string | undefined {
  const { endedAt, endReason } = plans.work(conversationPath).turn;
  if (endedAt < after) return undefined;
  if (endReason === 'stopped') return 'The agent was stopped, so this was not sent.';
  return isFailureReason(endReason) ? 'The turn before it failed, so this was not sent.' : undefined;
}
