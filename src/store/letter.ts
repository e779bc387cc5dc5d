import * as v from 'valibot';
import { situationOf, stakeOf } from '../domain/situation.ts';
import type { PlanIndex } from './plan-index.ts';

/** An outgoing message, as it is kept in the browser. */
export const letterSchema = v.object({
  clientId: v.string(),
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

/** Whether it would still do what the operator meant by it, and nothing more. */
export function isStillDue({ conversationPath, stake, situation }: Letter, plans: PlanIndex): boolean {
  const work = plans.work(conversationPath);
  if (situation !== undefined) return situation === situationOf(work, plans.messages(conversationPath));
  return ['', stake].includes(stakeOf(work));
}
