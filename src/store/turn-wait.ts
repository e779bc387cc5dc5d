import { isFailureReason, isOnItsWay, isStepPauseReason } from '../domain/message.ts';
import type { PlanProjection } from '../domain/plan.ts';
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

export function mustWait(db: Database, unsent: UnsentLetters, letter: Letter): boolean {
  const { conversationPath } = letter;
  const [work, messages] = [db.plans.work(conversationPath), db.plans.messages(conversationPath)];
  // A server with agent runs hands the message to the running turn.
  if (letter.situation !== undefined || messages.some(({ data }) => data?.run_id !== undefined)) return false;
  if (isBehindOwnMessage(unsent, letter)) return true;
  const { turn, plans } = work;
  const isRecent = (at: number, ms: number): boolean => db.serverNow() - at < ms * 1000;
  const isBeingDecided = (plan: PlanProjection): boolean => {
    const savedAt = savedAttempts(db.data).get(plan.key, savedAttempt)?.at ?? 0;
    const isSentFromHere = db.environment.now() - savedAt < db.timings.confirmation;
    return isSentFromHere || isRecent(plan.note?.storedAt ?? 0, db.timings.confirmation);
  };
  if (plans.some((plan) => plan.requiresApproval && isBeingDecided(plan))) return true;
  const leavesPlanWaiting = isStepPauseReason(turn.endReason) || turn.endReason === 'awaiting_plan_approval';
  if (leavesPlanWaiting && awaitsDelivery(work, messages)) return isRecent(turn.endedAt, db.timings.confirmation);
  // A turn that has gone quiet may never end, and a message is the way to carry on.
  const viewers = db.sync.viewersOf(conversationPath);
  const isAlive =
    viewers.length > 0 ? viewers.some((one) => !one.isQuiet()) : isRecent(turn.activeAt, db.timings.quiet);
  return isRunning(turn) && isAlive;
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
