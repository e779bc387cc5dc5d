import { beforeEach, describe, expect, test, vi } from 'vitest';
import { answer, card, planPath, row, said } from '../domain/test-support/wire.ts';
import { puppetServer, useFakeClock } from './test-support/puppet-server.ts';
import { startTask } from './work-actions.ts';

beforeEach(useFakeClock);

const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

async function midTurn(options = {}) {
  const server = puppetServer();
  server.store(said(0));
  const opened = await server.openStore(options);
  await server.emit(0.1, 'text_chunk', { text: 'Hel' });
  return { server, ...opened, now: opened.store.getSnapshot };
}

describe('the documented events', () => {
  test('all 13 reach onEvent', async () => {
    const seen = [];
    const { server } = await midTurn({ onEvent: (event) => seen.push(event.type) });
    const message = { role: 'assistant', content: 'Hello' };
    const others = {
      thought_chunk: { text: 'Hm' },
      tool_call_started: { toolCallId: 'c' },
      tool_call_completed: { toolCallId: 'c' },
      conversation_created: {},
      message_saved: {},
      message_delivered: { message },
      assistant_message: { message },
      log: {},
      waiting: {},
      done: {},
      completed: {},
      failed: { error: 'No' },
    };
    for (const [type, fields] of Object.entries(others)) await server.emit(1, type, fields);
    expect(seen).toEqual(['text_chunk', ...Object.keys(others)]);
  });

  test.each([
    ['waiting', {}],
    ['completed', {}],
    ['done', { dispatchPhase: 'terminal' }],
  ])('`%s` ends the turn', async (type, fields) => {
    const { server, now } = await midTurn();
    expect(now()).toMatchObject({ isStreaming: true, isWaiting: false, streamingText: 'Hel' });
    await server.emit(1, type, fields);
    expect(now()).toMatchObject({ isStreaming: false, isWaiting: true, error: null });
  });

  test('`failed` sets the error, and the next message clears it', async () => {
    const { server, store, now } = await midTurn();
    await server.emit(1, 'failed', { error: 'Provider down' });
    expect(now()).toMatchObject({ isStreaming: false, error: 'Provider down' });
    await store.sendMessage('Again');
    expect(now()).toMatchObject({ isStreaming: true, error: null });
  });

  test('`message_delivered` reads the stored message', async () => {
    const { server, now } = await midTurn();
    server.store(answer(1, 'Hello'));
    await server.emit(2, 'message_delivered', { message: { content: 'Hello' } });
    expect(now().messages.map(({ content }) => content)).toEqual(['Hello', 'Hello']);
    expect(now().streamingText).toBe('');
  });

  test('a tool call is active from its start to its end', async () => {
    const { server, now } = await midTurn();
    await server.emit(1, 'tool_call_started', { toolCallId: 'c', functionName: 'stock', arguments: { low: true } });
    expect(now().activeToolCalls).toMatchObject([
      { id: 'c', functionName: 'stock', arguments: { low: true }, status: 'running' },
    ]);
    await server.emit(2, 'tool_call_completed', { toolCallId: 'c', result: 3 });
    expect(now().activeToolCalls).toEqual([]);
  });
});

describe('recovery', () => {
  test('an empty done(error) neither ends nor fails the turn', async () => {
    const { server, now } = await midTurn();
    await server.emit(1, 'done', { content: '', finishReason: 'error' });
    expect(now()).toMatchObject({ isStreaming: true, error: null, streamingText: 'Hel' });
  });

  test('the watchdog finds a turn whose last event was lost', async () => {
    const { server, now } = await midTurn({ watchdogIntervalMs: 5000 });
    server.store(answer(1, 'Hello'));
    await pass(4.9);
    expect(now().isStreaming).toBe(true);
    await pass(0.2);
    expect(now()).toMatchObject({ isStreaming: false, streamingText: '', messages: { length: 2 } });
  });

  test('the inactivity timeout counts from the last event, and claims no more than silence', async () => {
    const { server, now } = await midTurn({ streamingTimeoutMs: 10_000, watchdogIntervalMs: 0 });
    await pass(8);
    await server.emit(8, 'text_chunk', { text: 'lo' });
    await pass(9.9);
    expect(now().isStreaming).toBe(true);
    const reads = server.count('messagesSince');
    await pass(0.2);
    expect(now()).toMatchObject({ isStreaming: false, isWaiting: false, unwatched: 'quiet', error: null });
    expect(server.count('messagesSince')).toBe(reads + 1);
  });

  test('a question left unanswered long ago does not open as streaming', async () => {
    const server = puppetServer();
    server.store(said(-3600));
    const { store } = await server.openStore();
    expect(store.getSnapshot()).toMatchObject({ isStreaming: false, unwatched: 'quiet' });
    expect(server.count('events')).toBe(0);
  });

  test('a copy that is delivered late is read again until it is there', async () => {
    const { server, now } = await midTurn();
    await server.emit(1, 'done', { content: 'Hello', finishReason: 'stop' });
    await pass(2);
    expect(now().streamingText).toBe('Hello');
    server.store(answer(0.9, 'Hello'));
    await pass(4);
    expect(now()).toMatchObject({ streamingText: '', messages: { length: 2 } });
  });

  test('a stream that goes silent is opened again', async () => {
    const { server } = await midTurn();
    await pass(21);
    expect([server.count('events'), server.streams.size]).toEqual([2, 1]);
  });
});

test('stop() ends only the display: nothing is sent, and the answer still arrives', async () => {
  const { server, store, now } = await midTurn();
  store.stop();
  await pass(0);
  expect(now()).toMatchObject({ isStreaming: false, streamingText: '', unwatched: 'stopped' });
  expect([server.streams.size, server.count('invoke')]).toEqual([0, 0]);
  server.store(answer(1));
  await pass(30);
  expect(now()).toMatchObject({ unwatched: undefined, messages: { length: 2 } });
});

test('a chunk leaves every other part of the snapshot as it was', async () => {
  const { server, now } = await midTurn();
  const before = now();
  await server.emit(0.2, 'text_chunk', { text: 'lo' });
  const changed = Object.keys(before).filter((key) => before[key] !== now()[key]);
  expect(changed).toEqual(['streamingText', 'liveText']);
  expect(before.streamingText).toBe('Hel');
});

test('a settled conversation holds no stream and no timer, and neither does a destroyed store', async () => {
  const { server, store } = await midTurn();
  server.store(answer(1));
  await server.emit(2, 'done', { content: 'Done', finishReason: 'stop' });
  await pass(10);
  const idleTimers = vi.getTimerCount();
  const requests = server.requests.length;
  await pass(120);
  expect([server.streams.size, server.requests.length]).toEqual([0, requests]);
  await store.sendMessage('More');
  store.destroy();
  await pass(20);
  expect(server.streams.size).toBe(0);
  expect(vi.getTimerCount()).toBeLessThanOrEqual(idleTimers);
});

test('an agent run goes through proposal, step and pause with no `done`, no updates and no `ai` workspace', async () => {
  const { server, db, store, now } = await midTurn();
  db.plans.setAgents([{ name: 'buyer', mode: 'step_by_step' }]);
  await server.emit(0.2, 'run_started', { runId: 'r1' });
  server.store(card(1, 'pending_approval'));
  await server.emit(1.1, 'waiting', { reason: 'awaiting_plan_approval' });
  expect(now()).toMatchObject({ isWaiting: true, plans: [{ requiresApproval: true }] });

  await pass(2);
  await store.approvePlan(planPath());
  const step = { tool_call_id: 'c', function_name: 'order', status: 'completed', result_summary: 'Ordered' };
  server.store(
    card(1, 'in_progress', { tasks: ['completed', 'pending'], editedAt: 3 }),
    row('step', 3, { message_type: 'ai_tool_call', data: step }),
  );
  await pass(1);
  expect(now().plans[0]).toMatchObject({ phase: { name: 'running' }, details: 'unreadable' });

  server.store(answer(4, 'First one ordered'));
  await server.emit(4.1, 'done', { content: 'First one ordered', finishReason: 'stop' });
  const [plan] = now().plans;
  expect(plan.phase).toMatchObject({ name: 'paused', next: { title: 'Task 2' } });
  expect(now().timeline.map(({ kind }) => kind)).toEqual(['person', 'plan', 'tool', 'answer']);

  const writes = server.count('insertMessage');
  await Promise.all([startTask(db, plan, plan.phase.next), startTask(db, plan, plan.phase.next)]);
  expect(server.count('insertMessage')).toBe(writes + 1);
});

test('a conversation that failed to load loads by itself once the server answers', async () => {
  const server = puppetServer();
  server.store(said(-9), answer(-8));
  server.replies.history = () => Promise.reject(new TypeError('fetch failed'));
  const { store } = await server.openStore();
  await pass(3);
  expect(store.getSnapshot().error).toContain('Could not reach the server');
  expect(server.count('history')).toBeLessThan(10);
  delete server.replies.history;
  await pass(5);
  expect(store.getSnapshot()).toMatchObject({ error: null, messages: { length: 2 } });
});
