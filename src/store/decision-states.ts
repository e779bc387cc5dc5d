import * as v from 'valibot';
import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Decision } from '../domain/decision.ts';
import { decisionIntentSchema } from '../raisin/notes.ts';
import type { LocalData } from './local-data.ts';

/** What this tab knows of decisions on their way, by card id. */
export type DecisionStates = StoreApi<ReadonlyMap<string, Decision>>;

export const savedAttempt = v.object({
  intent: decisionIntentSchema,
  at: v.number(),
  executionId: v.optional(v.string()),
});

export const savedAttempts = (userData: LocalData): LocalData => userData.within('deciding');

/** Starts with the decisions that an earlier page was sending, so that their plans are never offered again. */
export function createDecisionStates(userData: LocalData): DecisionStates {
  const saved = savedAttempts(userData).values(savedAttempt);
  return createStore<ReadonlyMap<string, Decision>>(
    () => new Map(saved.map(({ intent }) => [intent.cardId, { state: 'sending', action: intent.action }])),
  );
}
