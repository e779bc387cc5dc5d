import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffTasks, isUnchanged } from './plan-diff.ts';

const tasks = (...titles) => titles.map((title) => ({ title, status: 'pending' }));
const changes = (before, after) => diffTasks(before, after).filter((row) => !isUnchanged(row));

test('a removed task is listed where it was, and an added one where it is', () => {
  const rows = diffTasks(tasks('Back up', 'Drop table', 'Verify'), tasks('Back up', 'Verify', 'Tell support'));
  expect(rows.map(({ task, change }) => `${change} ${task.title}`)).toEqual([
    'kept Back up',
    'removed Drop table',
    'kept Verify',
    'added Tell support',
  ]);
});

test('only the task that moved is marked, not those it passed', () => {
  expect(changes(tasks('A', 'B', 'C', 'D'), tasks('D', 'A', 'B', 'C'))).toMatchObject([
    { task: { title: 'D' }, movedFrom: 4 },
  ]);
});

test('a reworded task is compared word by word', () => {
  const [{ title }] = changes(tasks('Deploy to staging first'), tasks('Deploy to production first'));
  expect(title.filter(({ change }) => change !== 'same')).toEqual([
    { text: 'staging', change: 'removed' },
    { text: 'production', change: 'added' },
  ]);
});

test('a changed priority or description shows, but a description that is not readable does not', () => {
  const [task] = tasks('Deploy');
  expect(changes([{ ...task, priority: 'low' }], [{ ...task, priority: 'high' }])).toMatchObject([
    { priorityWas: 'low' },
  ]);
  expect(changes([{ ...task, description: 'Now' }], [{ ...task, description: 'Later' }])).toHaveLength(1);
  expect(changes([task], [{ ...task, description: 'Later' }])).toEqual([]);
});

test('any diff holds all of the new plan in order, and accounts for all of the old', () => {
  const plan = fc.array(
    fc.array(fc.constantFrom('run', 'the', 'tests', 'deploy', 'ünï'), { maxLength: 3 }).map((words) => words.join(' ')),
  );
  const check = (before, after) => {
    const rows = diffTasks(tasks(...before), tasks(...after));
    const oldTitle = ({ task, title }) =>
      title
        ?.filter(({ change }) => change !== 'added')
        .map(({ text }) => text)
        .join('') ?? task.title;
    expect(rows.filter(({ change }) => change !== 'removed').map(({ task }) => task.title)).toEqual(after);
    expect(
      rows
        .filter(({ change }) => change !== 'added')
        .map(oldTitle)
        .sort(),
    ).toEqual(before.toSorted());
  };
  fc.assert(fc.property(plan, plan, check), { seed: 1 });
});
