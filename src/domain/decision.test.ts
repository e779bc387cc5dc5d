import { describe, expect, test } from 'vitest';
import { parseMessages } from '../raisin/parse-message.ts';
import { canDecide, decisionOf } from './decision.ts';
import { buildDecisionLog } from './decision-log.ts';
import { wasRejected } from './plan.ts';
import { at, card, note, workOf } from './test-support/wire.ts';

const planOf = (status, notes = []) => workOf([card(1, status)], { notes }).plans[0];
const failure = { kind: 'failure', cardId: 'p', attempt: 1, reason: 'No such plan', storedAt: at(3) };

describe('a decision', () => {
  test('is confirmed by the card alone, never by a receipt or a note', () => {
    const accepted = { state: 'accepted', action: 'approve' };
    expect(decisionOf(planOf('pending_approval', [note(2, 'approve')]), accepted).state).toBe('accepted');
    expect(decisionOf(planOf('in_progress'), accepted).state).toBe('confirmed');
  });

  test('from another tab takes the buttons away', () => {
    const plan = planOf('pending_approval', [note(2, 'reject')]);
    expect(canDecide(plan, decisionOf(plan, undefined))).toBe(false);
  });

  test('is stale when the server did the opposite', () => {
    expect(decisionOf(planOf('cancelled'), { state: 'accepted', action: 'approve' })).toMatchObject({
      state: 'stale',
      cause: 'decided',
    });
  });

  test('stays confirmed when the approved plan is cancelled before its first task', () => {
    const [plan] = workOf([card(1, 'cancelled', { last_plan_action_id: 'action-2' })], {
      notes: [note(2, 'approve')],
    }).plans;
    expect(decisionOf(plan, undefined)).toEqual({ state: 'confirmed', action: 'approve' });
  });

  test('to reject is not credited with a plan that another client approved and then stopped', () => {
    const stopped = card(1, 'cancelled', { last_plan_action_id: 'other', tasks: ['completed', 'cancelled'] });
    const [plan] = workOf([stopped], { notes: [note(2, 'reject')] }).plans;
    expect([decisionOf(plan, undefined).state, wasRejected(plan)]).toEqual(['stale', false]);
  });

  test('that failed can be made again, and still counts if the server’s own retry applies it', () => {
    const notes = [note(2, 'approve'), failure];
    const pending = planOf('pending_approval', notes);
    expect(decisionOf(pending, undefined)).toMatchObject({ state: 'failed', reason: 'No such plan' });
    expect(canDecide(pending, decisionOf(pending, undefined))).toBe(true);
    expect(decisionOf(planOf('in_progress', notes), undefined).state).toBe('confirmed');
  });
});

describe('the log', () => {
  const outcomes = (notes, cards) => buildDecisionLog(notes, parseMessages(cards), 0).map(({ outcome }) => outcome);

  test('says how each decision ended, newest first', () => {
    const notes = [note(2, 'approve'), failure, note(4, 'reject', { attempt: 2 })];
    expect(outcomes(notes, [card(1, 'cancelled', { last_plan_action_id: 'action-4' })])).toEqual([
      'rejected',
      'failed',
    ]);
    expect(outcomes([note(2, 'approve')], [card(1, 'pending_approval')])).toEqual(['unconfirmed']);
    expect(outcomes([note(2, 'reject')], [card(1, 'completed', { last_plan_action_id: 'other' })])).toEqual([
      'overtaken',
    ]);
    expect(outcomes([note(2, 'approve')], [])).toEqual(['deleted']);
  });

  test('lists a plan decided in another client with no decider, and leaves out tests and automatic plans', () => {
    const [entry] = buildDecisionLog([], parseMessages([card(1, 'completed', { last_plan_action_id: 'x' })]), 0);
    expect([entry.action, entry.decidedBy]).toEqual(['approve', undefined]);
    expect(
      outcomes(
        [note(2, 'approve', { conversationPath: '/u/inbox/chats/chat-test-1', cardId: 'q' })],
        [card(1, 'completed')],
      ),
    ).toEqual([]);
  });
});
