import { describe, expect, test } from 'vitest';
import { parseMessages } from '../raisin/parse-message.ts';
import { queueItemsOf } from './queue.ts';
import { stepMessageId } from './step-message.ts';
import { answer, at, card, note, said, stamp, update, workOf } from './test-support/wire.ts';

const phaseOf = (rows, options) => workOf(rows, { notes: [note(2, 'approve')], ...options }).plans[0].phase;
const stepDone = [said(0), card(1, 'in_progress'), update(3, 't1', 'in_progress'), update(4, 't1', 'completed')];
const pause = (seconds, endReason = 'awaiting_step_continue') => ({ signals: [{ at: at(seconds), endReason }] });
const pausedBeforeSecond = { name: 'paused', next: { title: 'Task 2' } };

describe('a step pause', () => {
  test('is never made up from a finished task and silence', () => {
    expect(phaseOf(stepDone, { mode: 'step_by_step' }).name).toBe('running');
  });

  test.each(['step_by_step', 'awaiting_step_continue'])('is shown on "%s", even with the mode unknown', (reason) => {
    expect(phaseOf(stepDone, pause(5, reason))).toMatchObject(pausedBeforeSecond);
  });

  test('is shown for the documented last message', () => {
    expect(phaseOf([...stepDone, answer(5, 'Step done', 'awaiting_step_continue')], {})).toMatchObject(
      pausedBeforeSecond,
    );
  });

  test('is shown for an agent run’s ordinary closing message, but only when the mode is known', () => {
    const rows = [card(1, 'in_progress', { tasks: ['completed', 'pending'], editedAt: 4 }), answer(5)];
    expect(phaseOf(rows, { mode: 'step_by_step' })).toMatchObject(pausedBeforeSecond);
    expect(phaseOf(rows, {}).name).toBe('idle');
    expect(phaseOf(rows, { mode: 'approve_then_auto' })).toMatchObject({ name: 'idle', canRunTasks: false });
  });

  test('waits for the step’s updates, so that it names the right task', () => {
    expect(phaseOf(stepDone.slice(0, 2), pause(5)).name).toBe('running');
    expect(phaseOf(stepDone.slice(0, 3), pause(5)).name).toBe('running');
  });

  test('ends with the next message', () => {
    expect(phaseOf([...stepDone, said(6, 'continue')], pause(5)).name).toBe('running');
  });

  test('is not read into an answer that came before the approval', () => {
    expect(phaseOf([card(1, 'in_progress'), said(1.2), answer(1.5)], { mode: 'step_by_step' }).name).toBe('running');
  });

  test('is not read into the answer to a message that was still running at the approval', () => {
    const rows = [card(1, 'in_progress'), said(1.2), answer(3)];
    expect(phaseOf(rows, { mode: 'step_by_step' }).name).toBe('running');
    expect(phaseOf([...rows, answer(4)], { mode: 'step_by_step' }).name).toBe('paused');
  });

  test('is shown when a message from before the approval was answered after the step', () => {
    expect(phaseOf([...stepDone, said(1.2), answer(6)], { mode: 'step_by_step' })).toMatchObject(pausedBeforeSecond);
  });

  test('is shown after a step that followed a cancelled task', () => {
    const three = card(1, 'in_progress', { tasks: ['pending', 'pending', 'pending'] });
    const rows = [three, update(3, 't1', 'cancelled'), said(6, 'Go on'), update(7, 't2', 'completed')];
    expect(phaseOf(rows, pause(8))).toMatchObject({ name: 'paused', next: { title: 'Task 3' } });
  });

  test('gives way to the failure when the turn failed', () => {
    const work = workOf([...stepDone, answer(5, 'Error: 429', 'error')], { mode: 'step_by_step' });
    expect(queueItemsOf(work)).toMatchObject([{ kind: 'failed', title: 'Restock' }]);
  });

  test('has one message id until a message with it has been stored', () => {
    const [plan] = workOf(stepDone, pause(5)).plans;
    const first = stepMessageId(plan, plan.phase.next, parseMessages(stepDone));
    expect(stepMessageId(plan, plan.phase.next, [])).toBe(first);
    expect(stepMessageId(plan, plan.phase.next, parseMessages([said(6, 'continue', first)]))).not.toBe(first);
  });
});

describe('a manual plan', () => {
  test('offers its tasks after approval, and not while one runs', () => {
    expect(phaseOf([said(0), card(1, 'in_progress')], { mode: 'manual' })).toMatchObject({
      name: 'idle',
      canRunTasks: true,
    });
    expect(phaseOf([card(1, 'in_progress'), said(3, 'Run task 1')], { mode: 'manual' }).name).toBe('running');
  });

  test('offers none while a newer plan is pending, which a message could cancel', () => {
    const rows = [card(1, 'in_progress'), card(5, 'pending_approval', { name: 'q' })];
    expect(phaseOf(rows, { mode: 'manual' }).canRunTasks).toBe(false);
  });
});

test('a plan that the server never closes leaves the queue once its tasks are closed', () => {
  const work = workOf([...stepDone, update(5, 't2', 'cancelled'), answer(6)], { mode: 'approve_then_auto' });
  expect(work.plans[0].phase.name).toBe('finished');
  expect(queueItemsOf(work)).toEqual([]);
});

test('a dismissed plan comes back when the operator takes it up again', () => {
  const dismissal = { kind: 'dismissal', itemId: 'p', sequence: 1, isDismissed: true, storedAt: at(6) };
  const isDismissed = (rows) => workOf(rows, { notes: [dismissal] }).plans[0].isDismissed;
  expect(isDismissed(stepDone)).toBe(true);
  expect(isDismissed([...stepDone, said(7)])).toBe(false);
});

describe('a message written while a step ran', () => {
  const queued = [...stepDone, said(3.5, 'And check the logs')];

  test('means that the next step is starting, so no pause is shown', () => {
    expect(phaseOf(queued, pause(5)).name).toBe('running');
  });

  test('is spent once another step has run, or the agent has answered it', () => {
    const three = card(1, 'in_progress', { tasks: ['pending', 'pending', 'pending'] });
    expect(
      phaseOf([three, ...queued.filter(({ id }) => id !== 'p'), update(6, 't2', 'completed')], pause(7)).name,
    ).toBe('paused');
    expect(phaseOf([...queued, answer(6)], { mode: 'step_by_step', ...pause(5) }).name).toBe('paused');
  });

  test('is not mistaken for an ordinary Continue', () => {
    const three = card(1, 'in_progress', { tasks: ['pending', 'pending', 'pending'] });
    const rows = [three, ...stepDone.slice(2), said(6, 'continue'), update(7, 't2', 'completed')];
    expect(phaseOf(rows, pause(8))).toMatchObject({ name: 'paused', next: { title: 'Task 3' } });
  });
});

test.each(['automatic', undefined])(
  'a card that is delivered after its turn failed does not hide the failure (%s)',
  (mode) => {
    const lateCard = { ...card(1, 'in_progress', { editedAt: 3 }), created_at: stamp(3) };
    const work = workOf([lateCard, answer(2, 'Error: down', 'error')], { mode });
    expect(queueItemsOf(work)).toMatchObject([{ kind: 'failed' }]);
  },
);
