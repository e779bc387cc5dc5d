import * as v from 'valibot';
import { type PlanProjection, type PlanTask, planAtStake } from '../domain/plan.ts';
import { situationOf, stakeOf, stakeWhileRunning } from '../domain/situation.ts';
import { stepMessageId } from '../domain/step-message.ts';
import type { Instant } from '../domain/time.ts';
import type { FailedTurn } from '../domain/work.ts';
import type { Database } from './database.ts';
import type { PlanIndex } from './plan-index.ts';

/** An outgoing message, as it is kept in the browser. */
export const letterSchema = v.object({
  clientId: v.string(),
  /** Typed text that goes out under a step's id, which other tabs use too, is kept in the browser under this one. */
  ownId: v.optional(v.string()),
  conversationPath: v.string(),
  recipientId: v.string(),
  content: v.string(),
  after: v.number(),
  stake: v.optional(v.string()),
  situation: v.optional(v.string()),
  /** A button wrote the text, so dropping it loses nothing. */
  isStock: v.optional(v.boolean()),
  /** Set on the message that starts a conversation. */
  create: v.optional(
    v.object({
      participant: v.string(),
      subject: v.optional(v.string()),
      input: v.optional(v.record(v.string(), v.unknown())),
    }),
  ),
});

export type Letter = v.InferOutput<typeof letterSchema>;

/** Just after the last thing that is known to have happened in the conversation. */
export function nextInstant(plans: PlanIndex, conversationPath: string): Instant {
  const { activeAt, endedAt } = plans.work(conversationPath).turn;
  return Math.max(activeAt, endedAt, plans.messages(conversationPath).at(-1)?.writtenAt ?? 0) + 1;
}

export function newLetter(
  { plans, newId }: Database,
  conversationPath: string,
  recipientId: string,
  content: string,
): Letter {
  const [after, stake] = [nextInstant(plans, conversationPath), stakeOf(plans.work(conversationPath))];
  return { clientId: newId(), conversationPath, recipientId, content, after, stake };
}

/** A message that starts one particular piece of work, and must not go out once anything has moved. */
export function workLetter(
  db: Database,
  { conversationPath, agentName }: PlanProjection | FailedTurn,
  content: string,
): Letter {
  const situation = situationOf(db.plans.work(conversationPath), db.plans.messages(conversationPath));
  return { ...newLetter(db, conversationPath, `agent:${agentName}`, content), situation };
}

export function stepLetter(db: Database, plan: PlanProjection, task: PlanTask, content: string): Letter {
  const clientId = stepMessageId(plan, task, db.plans.messages(plan.conversationPath));
  return { ...workLetter(db, plan, content), clientId };
}

/** A message written during a step is the one that starts the next, under the id that a Continue would have. */
export function asNextStep(db: Database, letter: Letter): Letter | undefined {
  const { clientId, conversationPath, stake, situation, content } = letter;
  const plan = planAtStake(db.plans.work(conversationPath).plans);
  if (situation !== undefined || plan?.phase?.name !== 'paused' || stake !== stakeWhileRunning(plan)) return undefined;
  return { ...stepLetter(db, plan, plan.phase.next, content), ownId: clientId };
}

/** Whether it would still do what the operator meant by it, and nothing more. */
export function isStillDue({ conversationPath, stake, situation }: Letter, plans: PlanIndex): boolean {
  const work = plans.work(conversationPath);
  if (situation !== undefined) return situation === situationOf(work, plans.messages(conversationPath));
  return ['', stake].includes(stakeOf(work));
}
