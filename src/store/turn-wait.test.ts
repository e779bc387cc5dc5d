import { describe, expect, test } from 'vitest';
import { Hold } from '../mock/index.ts';
import { outboxOf } from './outbox.ts';
import { stopAgent } from './stop-agent.ts';
import { proposal, scriptedChat, step, until } from './test-support/scripted-chat.ts';

/** Writes each text while the held round runs. */
async function writeDuring(hold, chat, ...texts) {
  await hold.reached;
  await until(() => expect(chat.plan()?.requiresApproval).not.toBe(true));
  for (const text of texts) void chat.store.sendMessage(text);
  await until(() => expect(chat.unsent().map(({ state }) => state)).toEqual(texts.map(() => 'waiting')));
}

describe('a message written during a turn', { timeout: 30_000 }, () => {
  test('goes out after it, in order, unless it is discarded', async () => {
    const hold = new Hold();
    const chat = await scriptedChat('automatic', [{ text: ['One', hold] }]);
    await chat.store.sendMessage('A');
    await writeDuring(hold, chat, 'B', 'C', 'D');
    outboxOf(chat.db).unsent.discard(chat.unsent()[1].clientId);
    expect(chat.sent()).toEqual(['A']);
    hold.release();
    await until(() =>
      expect(chat.store.getSnapshot().messages.map(({ content }) => content)).toEqual(
        'A One B Noted D Noted'.split(' '),
      ),
    );
  });

  test('is held back if that turn fails, and can then be sent by hand', async () => {
    const hold = new Hold();
    const chat = await scriptedChat('automatic', [{ text: [hold], error: 'Provider down' }]);
    await chat.store.sendMessage('List the invoices');
    await writeDuring(hold, chat, 'Pay the first');
    hold.release();
    await until(() => expect(chat.unsent()).toMatchObject([{ problem: expect.stringContaining('failed') }]));
    await until(() => expect(chat.store.getSnapshot().work.failure).toBeDefined());
    expect(chat.sent()).toEqual(['List the invoices']);
    await outboxOf(chat.db).retry(chat.unsent()[0].clientId);
    await until(() => expect(chat.sent()).toEqual(['List the invoices', 'Pay the first']));
  });

  test('starts exactly one step, and no pause is shown while that step runs', async () => {
    const [first, third] = [new Hold(), new Hold()];
    const chat = await scriptedChat('step_by_step', [
      proposal(5),
      ...step(1, [first]),
      ...step(2),
      ...step(3, [third]),
    ]);
    await chat.store.sendMessage('Plan');
    await chat.approve();
    await writeDuring(first, chat, 'Then this', 'And this');
    first.release();
    await third.reached;
    await until(() => expect(chat.unsent()).toEqual([]));
    expect(chat.plan().phase.name).toBe('running');
    third.release();
    await until(() => expect(chat.plan().phase).toMatchObject({ name: 'paused', next: { title: 'Task 4' } }));
    expect(chat.mock.inspect.toolRuns()).toHaveLength(3);
  });

  test('starts nothing after "Stop agent"', async () => {
    const hold = new Hold();
    const chat = await scriptedChat('step_by_step', [proposal(2), { text: [hold] }, ...step(1)]);
    await chat.store.sendMessage('Plan');
    await chat.approve();
    await writeDuring(hold, chat, 'Then this');
    await stopAgent(chat.db, chat.store);
    await until(() => expect(chat.unsent()).toMatchObject([{ problem: expect.stringContaining('stopped') }]));
    expect([chat.sent(), chat.mock.inspect.toolRuns()]).toEqual([['Plan'], []]);
  });
});

describe('a message and an approval from one tab never cross', { timeout: 30_000 }, () => {
  test('a message written after Approve is held back', async () => {
    const chat = await scriptedChat('step_by_step', [proposal(2), ...step(1), ...step(2)]);
    await chat.store.sendMessage('Plan');
    const job = chat.mock.faults.add({ kind: 'delay-job' });
    await chat.approve();
    void chat.store.sendMessage('Is it safe?');
    await until(() => expect(chat.unsent()).toMatchObject([{ state: 'waiting' }]));
    job.end();
    await until(() => expect(chat.unsent()).toMatchObject([{ state: 'failed' }]));
    expect(chat.sent()).toEqual(['Plan']);
  });

  test('an approval waits for a message that is on its way', async () => {
    const chat = await scriptedChat('step_by_step', [proposal(2), { text: 'Yes' }, ...step(1), ...step(2)]);
    await chat.store.sendMessage('Plan');
    await until(() => expect([chat.plan()?.status, chat.unsent()]).toEqual(['pending_approval', []]));
    const request = chat.mock.faults.add({ kind: 'delay-request', request: 'insertMessage', times: 1, ms: 300 });
    void chat.store.sendMessage('Is it safe?');
    await request.struck;
    await chat.approve();
    await until(() => expect(chat.plan().phase).toMatchObject({ name: 'paused', next: { title: 'Task 2' } }));
    const question = chat.store.getSnapshot().messages.find(({ content }) => content === 'Is it safe?');
    expect(question.writtenAt).toBeLessThanOrEqual(chat.plan().note.storedAt);
  });
});
