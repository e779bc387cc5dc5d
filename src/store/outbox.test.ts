import { beforeEach, expect, test, vi } from 'vitest';
import { answer, CHAT, card, update } from '../domain/test-support/wire.ts';
import { outboxOf } from './outbox.ts';
import { puppetServer, useFakeClock } from './test-support/puppet-server.ts';
import { startTask } from './work-actions.ts';

beforeEach(useFakeClock);

const unreachable = () => Promise.reject(new TypeError('fetch failed'));
const paused = [
  card(-9, 'in_progress'),
  update(-8, 't1', 'completed'),
  answer(-7, 'One done', 'awaiting_step_continue'),
];

test('a Continue that failed is not sent after a reload, if its plan has since been replaced', async () => {
  const server = puppetServer();
  server.store(...paused);
  const before = await server.openStore();
  const plan = before.db.plans.plan(CHAT, 'p');
  server.replies.insertMessage = unreachable;
  await startTask(before.db, plan, plan.phase.next);
  before.close();
  delete server.replies.insertMessage;
  server.store(card(-9, 'cancelled'), card(-1, 'pending_approval', { name: 'q' }));

  const { db } = await server.openStore();
  const [entry] = outboxOf(db).unsent.all();
  const writes = server.count('insertMessage');
  await outboxOf(db).retry(entry.clientId);
  expect([server.count('insertMessage'), outboxOf(db).unsent.all()]).toEqual([writes, []]);
});

test('a message is held back, with its text, when it would move a plan that this tab had not heard of', async () => {
  const server = puppetServer();
  const { store } = await server.openStore();
  server.store(...paused);
  await store.sendMessage('How is it going?');
  await vi.advanceTimersByTimeAsync(0);
  expect(server.count('insertMessage')).toBe(0);
  expect(store.getSnapshot().unsent).toMatchObject([{ content: 'How is it going?', state: 'failed' }]);
});

test('typed text can take the place of a Continue that failed', async () => {
  const server = puppetServer();
  server.store(...paused);
  const { db, store } = await server.openStore();
  const plan = db.plans.plan(CHAT, 'p');
  server.replies.insertMessage = unreachable;
  await startTask(db, plan, plan.phase.next);
  delete server.replies.insertMessage;
  await store.sendMessage('Only staging');
  expect(store.getSnapshot().unsent).toMatchObject([{ content: 'Only staging', state: 'accepted' }]);
});

test('of two tabs that type in the same pause, the loser keeps its text, though both read as the same date', async () => {
  const server = puppetServer();
  server.store(...paused);
  const [first, second] = [await server.openStore(), await server.openStore()];
  await first.store.sendMessage('Only region 1');
  await second.store.sendMessage('Skip server 1');
  expect(second.store.getSnapshot().unsent).toMatchObject([
    { content: 'Skip server 1', state: 'failed', problem: expect.stringMatching(/moved on, so this was not sent/) },
  ]);
});

test('text typed in a pause and held back can be sent once the plan has ended', async () => {
  const server = puppetServer();
  server.store(...paused);
  const { db, store } = await server.openStore();
  server.store(card(-9, 'cancelled'));
  await store.sendMessage('Only staging');
  expect(server.count('insertMessage')).toBe(0);
  await outboxOf(db).retry(store.getSnapshot().unsent[0].clientId);
  expect(store.getSnapshot().unsent).toMatchObject([{ content: 'Only staging', state: 'accepted' }]);
});

test('texts that two tabs typed in the same pause and could not send both survive a reload', async () => {
  const server = puppetServer();
  server.store(...paused);
  const tabs = [await server.openStore(), await server.openStore()];
  server.replies.insertMessage = unreachable;
  for (const [index, { store, close }] of tabs.entries()) {
    await store.sendMessage(`Text ${index}`);
    close();
  }
  const { store } = await server.openStore();
  expect(store.getSnapshot().unsent.map(({ content }) => content)).toEqual(['Text 0', 'Text 1']);
});

test('text that lost its step does not start a later one when it is retried', async () => {
  const server = puppetServer();
  server.store(...paused);
  const [first, second] = [await server.openStore(), await server.openStore()];
  await first.store.sendMessage('Only staging');
  await second.store.sendMessage('Only production');
  const writes = server.count('insertMessage');
  await outboxOf(second.db).retry(second.store.getSnapshot().unsent[0].clientId);
  expect(server.count('insertMessage')).toBe(writes);
  expect(second.store.getSnapshot().unsent).toMatchObject([{ content: 'Only production', state: 'failed' }]);
});
