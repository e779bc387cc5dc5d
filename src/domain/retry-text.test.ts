import { expect, test } from 'vitest';
import { parseMessages } from '../raisin/parse-message.ts';
import { retryText } from './retry-text.ts';
import { answer, card, note, said, update, workOf } from './test-support/wire.ts';

function textAfter(rows, options?) {
  const all = [said(0, 'Pay all invoices'), ...rows, answer(9, 'Error: 429', 'error')];
  return retryText(workOf(all, options), parseMessages(all));
}

test('repeats the question when nothing came of it', () => {
  expect(textAfter([])).toBe('Pay all invoices');
});

test('never asks again for work that is done', () => {
  expect(textAfter([card(1, 'completed')], { mode: 'automatic' })).toMatch(/^Your last reply failed/);
});

test('carries on with a plan that has open tasks', () => {
  expect(textAfter([card(1, 'in_progress'), update(2, 't1', 'completed')], { mode: 'automatic' })).toBe('continue');
});

test('repeats the feedback when the revision failed', () => {
  expect(textAfter([card(1, 'cancelled')], { notes: [note(2, 'reject', { feedback: 'Only March' })] })).toContain(
    'Only March',
  );
});
