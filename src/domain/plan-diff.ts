import { diffArrays, diffWordsWithSpace } from 'diff';
import type { PlanTask, Priority } from './plan.ts';

export interface WordChange {
  text: string;
  change: 'same' | 'added' | 'removed';
}

export interface TaskDiff {
  task: PlanTask;
  change: 'added' | 'removed' | 'kept';
  /** 1-based, in the plan that holds the task. */
  number: number;
  movedFrom?: number;
  title?: WordChange[];
  description?: WordChange[];
  priorityWas?: Priority;
}

const SIMILAR_ENOUGH = 0.5;
// A word diff costs the square of the number of edits; past this the text is shown as replaced.
const MAX_WORD_EDITS = 400;

/** Undefined when the texts are the same. */
export function diffWords(before: string, after: string): WordChange[] | undefined {
  if (before === after) return undefined;
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS });
  return (
    parts?.map((part) => ({ text: part.value, change: part.added ? 'added' : part.removed ? 'removed' : 'same' })) ?? [
      { text: before, change: 'removed' },
      { text: after, change: 'added' },
    ]
  );
}

const wordsOf = (task: PlanTask): Set<string> => new Set(task.title.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  // Averaged with containment, so that a title that only grew still matches.
  return shared && (shared / Math.min(a.size, b.size) + (2 * shared) / (a.size + b.size)) / 2;
}

/** A revision's tasks have new ids, so they are paired by wording: new index to old index. */
function pairTasks(before: readonly PlanTask[], after: readonly PlanTask[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const unpaired = new Map(before.entries());
  const pair = (newIndex: number, oldIndex: number): void => {
    if (!pairs.has(newIndex) && unpaired.delete(oldIndex)) pairs.set(newIndex, oldIndex);
  };
  for (const [newIndex, { title }] of after.entries()) {
    for (const [oldIndex, task] of unpaired) if (task.title === title) pair(newIndex, oldIndex);
  }
  const candidates = [...unpaired].map(([oldIndex, task]) => ({ oldIndex, words: wordsOf(task) }));
  const scored = after.flatMap((task, newIndex) => {
    if (pairs.has(newIndex)) return [];
    const words = wordsOf(task);
    return candidates
      .map((old) => ({ newIndex, oldIndex: old.oldIndex, score: similarity(words, old.words) }))
      .filter(({ score }) => score >= SIMILAR_ENOUGH);
  });
  for (const { newIndex, oldIndex } of scored.sort((a, b) => b.score - a.score)) pair(newIndex, oldIndex);
  return pairs;
}

/** The revised tasks in their order, with each removed task where it used to be. */
export function diffTasks(before: readonly PlanTask[], after: readonly PlanTask[]): TaskDiff[] {
  const pairs = pairTasks(before, after);
  const newOrder = after.flatMap((_, index) => pairs.get(index) ?? []);
  const oldOrder = newOrder.toSorted((a, b) => a - b);
  const moved = new Set(diffArrays(oldOrder, newOrder).flatMap((part) => (part.added ? part.value : [])));
  const kept = new Set(newOrder);

  const rows: TaskDiff[] = [];
  let nextOld = 0;
  const addRemovedUpTo = (oldIndex: number): void => {
    for (; nextOld < oldIndex; nextOld++) {
      const task = before[nextOld];
      if (task && !kept.has(nextOld)) rows.push({ task, change: 'removed', number: nextOld + 1 });
    }
  };
  for (const [index, task] of after.entries()) {
    const oldIndex = pairs.get(index) ?? -1;
    const old = before[oldIndex];
    if (!old) {
      rows.push({ task, change: 'added', number: index + 1 });
      continue;
    }
    if (!moved.has(oldIndex)) addRemovedUpTo(oldIndex);
    const hasDescriptions = old.description !== undefined && task.description !== undefined;
    rows.push({
      task,
      change: 'kept',
      number: index + 1,
      movedFrom: moved.has(oldIndex) ? oldIndex + 1 : undefined,
      title: diffWords(old.title, task.title),
      description: hasDescriptions ? diffWords(old.description ?? '', task.description ?? '') : undefined,
      priorityWas: old.priority === task.priority ? undefined : old.priority,
    });
  }
  addRemovedUpTo(before.length);
  return rows;
}

export function isUnchanged(diff: TaskDiff): boolean {
  return diff.change === 'kept' && !(diff.movedFrom ?? diff.title ?? diff.description ?? diff.priorityWas);
}
