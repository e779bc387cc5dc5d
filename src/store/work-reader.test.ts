import { expect, onTestFinished, test } from 'vitest';
import { isAnswer } from '../domain/message.ts';
import { DEMO_ACCOUNT, startMock } from '../mock/index.ts';
import { fakeBrowser } from './test-support/fake-browser.ts';
import { pay, scriptedChat, until } from './test-support/scripted-chat.ts';
import { retryTurn, startTask } from './work-actions.ts';

test('the queue has a task update that was delivered before its card', { timeout: 30_000 }, async () => {
  const mock = await startMock({ faults: true, chunkDelayMs: 0 });
  onTestFinished(() => mock.close());
  const first = await fakeBrowser(mock.url).connect(DEMO_ACCOUNT);
  const cardDelay = mock.faults.add({ kind: 'delay-delivery', messageType: 'ai_plan' });
  const start = { name: 'update-task', arguments: { task_id: 1, status: 'in_progress' } };
  const plan = { name: 'create-plan', arguments: { title: 'Triage', tasks: [{ title: 'One' }] } };
  mock.script('ticket-triage', [{ toolCalls: [plan] }, { toolCalls: [start] }, { text: 'Started.' }]);
  await first.db.conversations.chat('/agents/ticket-triage', 'Go');
  first.close();
  await until(() => expect(mock.inspect.conversations()[0].properties.last_message.content).toBe('Started.'));
  cardDelay.end();
  await mock.idle();
  const { db, close } = await fakeBrowser(mock.url).connect(DEMO_ACCOUNT);
  await until(() =>
    expect(db.plans.state.getState().queue).toMatchObject([{ plan: { tasks: [{ status: 'in_progress' }] } }]),
  );
  close();
});

test('a manual task is not run again while its updates are undelivered', { timeout: 30_000 }, async () => {
  const mock = await startMock({ faults: true, chunkDelayMs: 0 });
  const { db, close } = await fakeBrowser(mock.url).connect(DEMO_ACCOUNT);
  onTestFinished(() => {
    close();
    return mock.close();
  });
  const { id, path, planPath } = mock.seed.conversation({ agent: 'migration-advisor', plan: true });
  await db.conversations.approvePlan(planPath);
  mock.faults.add({ kind: 'drop-delivery', messageType: 'ai_task_update' });
  const plan = () => db.plans.work(path).plans[0];
  for (const answers of [0, 1]) {
    await until(() =>
      expect([plan()?.phase?.canRunTasks, db.plans.messages(path).filter(isAnswer).length]).toEqual([true, answers]),
    );
    await startTask(db, plan(), plan().tasks[0]);
  }
  expect(plan().tasks[0].status).toBe('completed');
  expect(mock.inspect.messages(id).filter(({ properties }) => properties.client_id?.startsWith('step-'))).toHaveLength(
    1,
  );
});

test('a queue that holds only a failure is not empty when it is loaded with an expired token', async () => {
  const chat = await scriptedChat('automatic', [{ error: 'Provider down' }]);
  await chat.store.sendMessage('Go');
  await chat.mock.idle();
  chat.close();
  chat.mock.faults.expireTokens();
  const { db, close } = await chat.browser.connect(DEMO_ACCOUNT);
  onTestFinished(close);
  const queues = [];
  db.sync.state.subscribe(({ hasLoaded }) => hasLoaded && queues.push(db.plans.state.getState().queue));
  await until(() => expect(queues).not.toEqual([]));
  expect(queues[0]).toMatchObject([{ kind: 'failed' }]);
});

test('a large tool result is not read again and again', { timeout: 30_000 }, async () => {
  const { mock, db, store } = await scriptedChat('automatic', [{ toolCalls: [pay] }], 'x'.repeat(100_000));
  await store.sendMessage('Go');
  await mock.idle();
  await until(async () => {
    mock.inspect.reset();
    await db.sync.refresh(store.path);
    expect(mock.inspect.statements().find(({ name }) => name === 'activity').bytes).toBeLessThan(1000);
  });
});

test('Retry does not repeat a request whose tool has run', async () => {
  const { db, store, sent } = await scriptedChat('automatic', [{ toolCalls: [pay] }, { error: 'Provider down' }]);
  await store.sendMessage('Pay invoice 7');
  await until(() => expect(store.getSnapshot().work.failure).toBeDefined());
  await retryTurn(db, store.getSnapshot().work.failure);
  await until(() => expect(sent()).toEqual(['Pay invoice 7', expect.stringContaining('do not repeat')]));
});
