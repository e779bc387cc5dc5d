import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMessages } from '../raisin/parse-message.ts';
import { wasRejected } from './plan.ts';
import { queueItemsOf } from './queue.ts';
import { answer, at, CHAT, card, note, planPath, row, said, update, workOf } from './test-support/wire.ts';
import { NO_TURN } from './turn.ts';
import { messagesThatMatter, projectWork } from './work.ts';

const planOf = (rows, options?) => workOf(rows, options).plans.at(-1);
const statuses = (plan) => plan.tasks.map((task) => task.status);

describe('a plan', () => {
  test('needs approval by its status, though a rejected card still says requires_approval', () => {
    expect(planOf([card(1, 'pending_approval')]).requiresApproval).toBe(true);
    expect(planOf([card(1, 'cancelled')]).requiresApproval).toBe(false);
  });

  test('takes task updates on top of a card whose tasks are never edited', () => {
    const plan = planOf([card(1, 'in_progress'), update(2, 't1', 'in_progress'), update(3, 't1', 'completed')]);
    expect(statuses(plan)).toEqual(['completed', 'pending']);
  });

  test('is not pending once an update shows it running, even if its card missed the edit', () => {
    expect(planOf([card(1, 'pending_approval'), update(2, 't1', 'in_progress')]).status).toBe('in_progress');
  });

  test('gets no phantom task from get-plan-status', () => {
    const plan = planOf([card(1, 'in_progress'), update(2, null, 'completed', { plan_status: null })]);
    expect(plan).toMatchObject({ status: 'completed', tasks: { length: 2 } });
  });

  test('is not made up from an update that has no card', () => {
    expect(workOf([update(2, 't1', 'completed')]).plans).toEqual([]);
  });

  test('follows whole-card updates, where a stop moves a task back, and ignores an older read', () => {
    const running = card(1, 'in_progress', { tasks: ['completed', 'in_progress'], editedAt: 5 });
    const stopped = card(1, 'in_progress', { tasks: ['completed', 'pending'], editedAt: 6 });
    expect(statuses(planOf([running, stopped, running]))).toEqual(['completed', 'pending']);
  });

  test('keeps its tasks apart from a later run that reuses the plan and task ids', () => {
    const byId = update(4, 't1', 'completed', { plan_path: null, plan_id: 'plan-1' });
    const { plans } = workOf([card(1, 'completed'), card(3, 'in_progress', { name: 'q' }), byId]);
    expect(plans.map(statuses)).toEqual([
      ['pending', 'pending'],
      ['completed', 'pending'],
    ]);
  });

  test('is rejected only if a note says so', () => {
    expect(wasRejected(planOf([card(1, 'cancelled')]))).toBe(false);
    expect(wasRejected(planOf([card(1, 'cancelled')], { notes: [note(2, 'reject')] }))).toBe(true);
  });

  test('marks a task added after approval, also when the server rewrote the card to hold it', () => {
    const approved = { notes: [note(2, 'approve')] };
    const byUpdate = planOf([card(1, 'in_progress'), update(3, 't3', 'pending')], approved);
    const byRewrite = planOf([card(1, 'in_progress', { tasks: ['pending', 'pending', 'pending'] })], approved);
    for (const { tasks } of [byUpdate, byRewrite])
      expect(tasks.map((task) => !!task.isUnapproved)).toEqual([false, false, true]);
  });

  test('shows a task that only the agent’s side holds, before it is approved', () => {
    const tasks = ['t1', 't2', 't3'].map((taskId) => ({
      taskId,
      title: taskId,
      status: 'pending',
      description: 'More',
    }));
    const plan = planOf([card(1, 'pending_approval')], { details: new Map([[planPath(), { tasks, earlyTools: [] }]]) });
    expect(plan.tasks.map(({ title, description }) => `${title}: ${description}`)).toEqual([
      'Task 1: More',
      'Task 2: More',
      't3: More',
    ]);
  });

  test('that cannot be read is in the queue as a failure, and cannot be approved', () => {
    const work = workOf([
      said(1),
      row('bad', 2, {
        message_type: 'ai_plan',
        data: { plan_path: 'x', title: 'T', status: 'pending_approval', tasks: [7] },
      }),
    ]);
    expect(work.plans).toEqual([]);
    expect(queueItemsOf(work)).toMatchObject([{ kind: 'failed', title: expect.stringContaining('tasks.0') }]);
  });
});

describe('revisions', () => {
  const rejected = card(1, 'cancelled');
  const revision = card(5, 'pending_approval', { name: 'q', title: 'Another title' });
  const closed = { notes: [note(2, 'reject', { closes: true })] };

  test('are linked by order, not by title', () => {
    expect(planOf([revision, rejected])).toMatchObject({ revision: 2, previous: { key: 'p' } });
    expect(planOf([card(1, 'completed'), card(5, 'pending_approval', { name: 'q' })]).revision).toBe(1);
  });

  test('of a closed plan are dismissed, unless the operator asked again or restored it', () => {
    const restored = {
      kind: 'dismissal',
      conversationPath: CHAT,
      itemId: 'q',
      sequence: 1,
      isDismissed: false,
      storedAt: at(6),
    };
    expect(planOf([rejected, revision], closed).isDismissed).toBe(true);
    expect(planOf([rejected, said(3), revision], closed).isDismissed).toBe(false);
    expect(planOf([rejected, revision], { notes: [...closed.notes, restored] }).isDismissed).toBe(false);
  });
});

describe('for any order of arrival', () => {
  const history = [
    said(0),
    answer(0.5),
    said(0.7),
    card(1, 'pending_approval'),
    card(1, 'in_progress', { editedAt: 2 }),
    update(3, 't1', 'in_progress'),
    update(4, 't1', 'completed'),
    said(5, 'continue', 'step-p-2-1'),
    update(6, 't2', 'completed', { plan_status: 'completed' }),
    card(1, 'completed', { editedAt: 6 }),
    answer(7),
    said(8),
    answer(9, 'Error: no', 'error'),
  ];
  const arrivals = fc.shuffledSubarray([...history, ...history], { minLength: history.length * 2 });

  test('with repeats, the result is the same', () => {
    fc.assert(
      fc.property(arrivals, (rows) => void expect(workOf(rows)).toEqual(workOf(history))),
      { seed: 1 },
    );
  });

  test('dropping the small talk changes nothing', () => {
    const project = (messages) =>
      projectWork({ messages, notes: [], details: new Map(), modeOf: () => 'step_by_step' }, NO_TURN);
    const check = (rows) => {
      const messages = parseMessages(rows).sort((a, b) => a.writtenAt - b.writtenAt);
      expect(project(messagesThatMatter(messages))).toEqual(project(messages));
    };
    fc.assert(fc.property(fc.subarray(history), check), { seed: 1 });
  });
});
