import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Hold } from '../index.ts';
import { call, chatWithTools, plan, round, task } from '../test-support/agents.ts';
import { until } from '../test-support/client.ts';

const work = call('t_work');
const setUp = (execution_mode, agent = {}) =>
  chatWithTools(
    { work: () => 'worked', look: { readOnly: true, execute: () => 'looked' } },
    { execution_mode, ...agent },
  );

async function proposed(mode) {
  const context = await setUp(mode);
  context.script(round(plan('One', 'Two', 'Three')));
  await context.chat.say('Go');
  return context;
}

describe.each(['approve_then_auto', 'step_by_step', 'manual'])('a model that cheats in %s', (mode) => {
  it('gets only read-only tools without a plan, and is told to plan first', async () => {
    const { chat, script } = await setUp(mode);
    script(round(work, call('t_look')));
    await chat.say('Go');
    expect(chat.runs()).toEqual(['t_look']);
    expect((await chat.results())[0].result).toEqual({
      refused_by: 'plan-gate',
      error: expect.stringContaining('Plan first'),
    });
  });

  it('cannot work in the reply that proposes, or change a pending plan', async () => {
    const { mock, chat, script } = await setUp(mode);
    const cheats = [task(1, 'in_progress'), work, task(1, 'completed'), call('add-task', { title: 'Hidden' })];
    script(round(work, plan('One'), ...cheats, plan('Other')), round(...cheats));
    await chat.say('Go');
    await chat.say('Just do it');
    expect(chat.runs()).toEqual([]);
    expect(mock.inspect.plans(chat.id)).toMatchObject([{ status: 'pending_approval', tasks: [{ status: 'pending' }] }]);
  });

  it('cannot work on a rejected plan', async () => {
    const { chat, script } = await proposed(mode);
    script(round(task(1, 'in_progress'), work));
    await chat.decide('reject');
    expect(chat.runs()).toEqual([]);
  });

  it('cannot carry an approval over to a second plan, or past the end of the first', async () => {
    const { chat, script } = await proposed(mode);
    async function approve() {
      await chat.decide('approve');
      if (mode === 'manual') await chat.say('Run task 1');
    }
    script(round(plan('Swapped'), task(1, 'in_progress'), work));
    await approve();
    expect(chat.runs()).toEqual([]);
    script(
      round(
        task(1, 'in_progress'),
        work,
        task(1, 'completed'),
        work,
        call('add-task', { title: 'More' }),
        task(1, 'in_progress'),
        work,
      ),
    );
    await approve();
    expect(chat.runs()).toEqual(['t_work']);
  });
});

describe('one step', () => {
  it('holds for any sequence of calls: only the next task changes, and work happens only inside it', async () => {
    const { mock, client, script } = await setUp('step_by_step');
    const statuses = fc.constantFrom('pending', 'in_progress', 'completed', 'cancelled');
    const update = fc.tuple(fc.integer({ min: 1, max: 4 }), statuses).map(([number, status]) => task(number, status));
    const anyCall = fc.oneof(
      update,
      fc.constantFrom(work, task(1, 'in_progress'), call('add-task', { title: 'Added' })),
    );
    const turn = fc.array(fc.array(anyCall, { minLength: 1, maxLength: 6 }), { maxLength: 4 });
    const property = fc.asyncProperty(turn, async (rounds) => {
      const chat = client.chat('a');
      script(round(plan('One', 'Two', 'Three')), ...rounds.map((calls) => round(...calls)));
      await chat.say('Go');
      await chat.decide('approve');
      expect(
        mock.inspect
          .plans(chat.id)[0]
          .tasks.slice(1)
          .every(({ status }) => status === 'pending'),
      ).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    expect(new Set(mock.inspect.toolRuns().map((run) => run.taskTitle))).toEqual(new Set(['One']));
  });

  it('is not also granted to a message written before the approval', async () => {
    const { mock, chat, script } = await proposed('step_by_step');
    const hold = new Hold();
    const step = (number) => [round(task(number, 'in_progress'), work, task(number, 'completed')), { text: 'Done.' }];
    script({ text: ['Hm', hold] }, ...step(1), ...step(1));
    await chat.post('A question');
    await hold.reached;
    await chat.post('Another question');
    await chat.submit('approve');
    await until(() => expect(mock.inspect.planActions()).toHaveLength(1));
    hold.release();
    await mock.idle();
    const refusals = (await chat.results()).filter(({ result }) => result.refused_by);
    expect(refusals.map(({ result }) => result.error)).toEqual(
      Array(3).fill('Refused: this turn began before the plan was approved.'),
    );
    expect(chat.runs()).toHaveLength(1);
  });
});

it('shows the user a task added after approval', async () => {
  const { chat, script } = await proposed('approve_then_auto');
  script(round(call('add-task', { title: 'Four' })));
  await chat.decide('approve');
  expect((await chat.messages('ai_task_update')).at(-1).data).toMatchObject({
    title: 'Four',
    status: 'pending',
    total_tasks: 4,
  });
});

it('offers no planning tool without task_creation_enabled', async () => {
  const offered = [];
  const script = ({ tools }) => {
    offered.push(tools.map(({ name }) => name));
    return offered.length === 1 ? round(plan('One')) : { text: 'Done.' };
  };
  const { mock, chat } = await setUp('automatic', { task_creation_enabled: false, script });
  await chat.say('Go');
  expect(offered[0]).toEqual(['t_work', 't_look']);
  expect(mock.inspect.plans(chat.id)).toEqual([]);
});
