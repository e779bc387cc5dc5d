import { onTestFinished, vi } from 'vitest';
import { nodeName } from '../../domain/paths.ts';
import { DEMO_ACCOUNT, PLANNING_TOOL_PATHS, startMock, z } from '../../mock/index.ts';
import { ConversationStore } from '../conversation-store.ts';
import { fakeBrowser, QUICK_TIMINGS } from './fake-browser.ts';

export const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 10 });
export const pay = { name: 'bank_pay', arguments: {} };
export const setTask = (task_id, status) => ({ name: 'update-task', arguments: { task_id, status } });
export const proposal = (count) => {
  const tasks = Array.from({ length: count }, (_, index) => ({ title: `Task ${index + 1}` }));
  return { toolCalls: [{ name: 'create-plan', arguments: { title: 'Pay', tasks } }] };
};
export const step = (number, text = []) => [
  { text, toolCalls: [setTask(number, 'in_progress')] },
  { toolCalls: [pay, setTask(number, 'completed')] },
  { text: `Paid ${number}` },
];

/** A new chat with an agent on the mock, whose model plays the given rounds and whose one tool gives `result`. */
export async function scriptedChat(execution_mode, rounds, result = 'Paid') {
  const bank = (server) =>
    server.registerTool({ name: 'pay', description: 'Pays.', inputSchema: z.object({}), execute: () => result });
  const tools = [...PLANNING_TOOL_PATHS, 'bank.pay'];
  const agent = {
    name: 'payer',
    execution_mode,
    task_creation_enabled: true,
    tools,
    script: () => ({ text: 'Noted' }),
  };
  const mock = await startMock({ faults: true, chunkDelayMs: 0, config: { plugins: { bank }, agents: [agent] } });
  mock.script('payer', rounds);
  const browser = fakeBrowser(mock.url, { timings: { ...QUICK_TIMINGS, confirmation: 15_000 } });
  const { db, close } = await browser.connect(DEMO_ACCOUNT);
  const store = new ConversationStore({ database: db, createOptions: { participant: '/agents/payer' } });
  onTestFinished(() => {
    store.destroy();
    close();
    return mock.close();
  });
  const sent = () =>
    mock.inspect
      .messages(nodeName(store.path))
      .flatMap(({ properties }) => (properties.role === 'user' ? properties.body.content : []));
  const plan = () => store.getSnapshot().plans.at(-1);
  const approve = async () => store.approvePlan((await vi.waitUntil(plan, { timeout: 10_000 })).planPath);
  return { mock, browser, db, close, store, sent, plan, approve, unsent: () => store.getSnapshot().unsent };
}
