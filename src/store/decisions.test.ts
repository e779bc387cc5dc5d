import { beforeEach, expect, test, vi } from 'vitest';
import { CHAT, card } from '../domain/test-support/wire.ts';
import { decisionsOf } from './decisions.ts';
import { puppetServer, useFakeClock } from './test-support/puppet-server.ts';

beforeEach(useFakeClock);

const denied = () => Response.json({ message: 'Permission denied: no' }, { status: 400 });

async function pendingPlan(server = puppetServer()) {
  server.store(card(-5, 'pending_approval'));
  const { db, close } = await server.openStore();
  const plan = () => db.plans.plan(CHAT, 'p');
  const sent = () => server.requests.filter(({ name }) => name === 'invoke').map(({ params }) => JSON.parse(params[1]));
  return { server, close, plan, sent, decisions: decisionsOf(db), state: () => decisionsOf(db).of(plan()) };
}

test('a receipt is only "accepted"; silence becomes "unconfirmed"; a retry reuses the action id', async () => {
  const { server, plan, sent, decisions, state } = await pendingPlan();
  const deciding = decisions.decide(plan(), 'approve');
  expect(state().state).toBe('sending');
  await deciding;
  await vi.advanceTimersByTimeAsync(14_000);
  expect(state().state).toBe('accepted');
  await vi.advanceTimersByTimeAsync(6000);
  expect(state().state).toBe('unconfirmed');
  await decisions.retry(plan());
  expect(sent()).toEqual([sent()[0], sent()[0]]);
  server.store(card(-5, 'in_progress'));
  await vi.advanceTimersByTimeAsync(1000);
  expect(state().state).toBe('confirmed');
});

test.each([
  ['throws', { status: 'scheduled', result: { success: false, error: 'No run is waiting' } }],
  [
    'declines',
    { status: 'completed', result: { success: true, result: { success: false, message: 'No run is waiting' } } },
  ],
])('a job that %s is "failed" with its reason, and can be superseded', async (_, execution) => {
  const { server, plan, sent, decisions, state } = await pendingPlan();
  server.replies.executions = () => execution;
  await decisions.decide(plan(), 'approve');
  await vi.advanceTimersByTimeAsync(1000);
  expect(state()).toMatchObject({ state: 'failed', reason: 'No run is waiting' });
  await decisions.decide(plan(), 'reject', { feedback: 'Smaller' });
  expect(sent().map(({ action }) => action)).toEqual(['approve', 'reject']);
  expect(plan().note).toMatchObject({ attempt: 2, feedback: 'Smaller' });
});

test('an unconfirmed approval can be given up, and the plan rejected', async () => {
  const { plan, sent, decisions } = await pendingPlan();
  await decisions.decide(plan(), 'approve');
  await vi.advanceTimersByTimeAsync(20_000);
  await decisions.giveUp(plan());
  await decisions.decide(plan(), 'reject');
  expect(sent().map(({ action }) => action)).toEqual(['approve', 'reject']);
});

test('a card that one scan misses is not taken for deleted', async () => {
  const { server, plan, decisions, state } = await pendingPlan();
  server.replies.cardsSince = () => [];
  server.replies.messagesSince = () => [];
  await decisions.decide(plan(), 'approve');
  expect([state().state, server.count('invoke')]).toEqual(['accepted', 1]);
});

test('a missing execute grant is named', async () => {
  const { server, plan, decisions, state } = await pendingPlan();
  server.replies.invoke = denied;
  await decisions.decide(plan(), 'approve');
  expect(state().reason).toContain('"execute" on "lib/raisin/ai/plan-approval-handler"');
});

test('the decision goes out where notes are not permitted, and a reload does not offer it again', async () => {
  const { server, close, plan, sent, decisions } = await pendingPlan();
  server.replies.insertMessage = denied;
  await decisions.decide(plan(), 'approve');
  close();
  const reloaded = await pendingPlan(server);
  expect(reloaded.state()).toMatchObject({ state: 'accepted', action: 'approve' });
  expect(sent()).toHaveLength(1);
});

test.each([
  ['changed', card(-5, 'pending_approval', { tasks: ['pending', 'pending', 'pending'] })],
  ['decided', card(-5, 'cancelled')],
])('nothing is sent for a plan that has been %s since it was seen', async (cause, stored) => {
  const { server, plan, decisions, state } = await pendingPlan();
  server.store(stored);
  await decisions.decide(plan(), 'approve');
  expect(state()).toMatchObject({ state: 'stale', cause });
  expect([server.count('insertMessage'), server.count('invoke')]).toEqual([0, 0]);
});

test('of two tabs that disagree one is sent, and the other is told', async () => {
  const first = await pendingPlan();
  const second = await pendingPlan(first.server);
  await Promise.all([
    first.decisions.decide(first.plan(), 'approve'),
    second.decisions.decide(second.plan(), 'reject'),
  ]);
  expect(first.sent().map(({ action }) => action)).toEqual(['approve']);
  expect(second.state()).toEqual({ state: 'stale', cause: 'decided', action: 'reject' });
});
