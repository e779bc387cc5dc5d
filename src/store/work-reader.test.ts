import { expect, onTestFinished, test, vi } from 'vitest';
import { isAnswer } from '../domain/message.ts';
import { DEMO_ACCOUNT, startMock } from '../mock/index.ts';
import { fakeBrowser } from './test-support/fake-browser.ts';
import { startTask } from './work-actions.ts';

const until = (check) => vi.waitFor(check, { timeout: 10_000 });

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
