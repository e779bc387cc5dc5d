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
