import type { PlanDraft, TaskDraft } from '../models/types.ts';
import type { Playbook } from './types.ts';

interface Remark {
  note: string;
  /** Its place in the rejected plan. */
  index?: number;
}

const TASK_NOTE = /^Task (\d+) \(".*?"\): (.+)$/;
const ADD = /^(?:(?:please|also|and|then) )*(?:add|include)\b(?: an? (?:\w+ )?(?:task|step)\b(?: to| for|:)?)?\s*(.+)/i;
const DROP = /\b(drop|skip|remove|delete|omit|leave out|not needed|no need|don['’]t|do not)\b/i;
const RENAME = /\b(?:rename|reword)\b.*?\b(?:to|as) ["“]?([^"”]+)/i;
const PRIORITY = /\b(urgent)\b|\b(high|low|normal)(?:er)?[ -]priority\b|\bpriority\b.*\b(high|low|normal)\b/i;
const TO_FRONT = /\b(first|earlier|to the top)\b(?! (task|step))/i;
const TO_BACK = /\b(last|later|(at|to) the end)\b(?! (task|step))/i;
const MAX_TITLE = 120;

const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const shorten = (text: string): string =>
  [...text].length > MAX_TITLE ? `${[...text].slice(0, MAX_TITLE).join('')}…` : text;
const keywordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d_-]{4,}/gu) ?? [];

/** The task a sentence is about: by its number, its place, or the words of its title. */
function indexNamedIn(sentence: string, tasks: TaskDraft[]): number | undefined {
  const [, number, place] = /\b(?:task|step) (\d+)|\b(first|last) (?:task|step)/i.exec(sentence) ?? [];
  if (number) return Number(number) - 1;
  if (place) return place.toLowerCase() === 'first' ? 0 : tasks.length - 1;
  const words = new Set(keywordsOf(sentence));
  const scores = tasks.map(({ title }) => keywordsOf(title).filter((word) => words.has(word)).length);
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : undefined;
}

function remarksIn(feedback: string, tasks: TaskDraft[]): Remark[] {
  return feedback
    .split('\n')
    .flatMap((line): Remark[] => {
      const [, number, note] = TASK_NOTE.exec(line.trim()) ?? [];
      if (note) return [{ note, index: Number(number) - 1 }];
      const sentences = line.split(/(?<=[.!;]) |,? and (?=(?:add|drop|skip|remove|move|make)\b)/i);
      return sentences.map((sentence) => ({ note: sentence, index: indexNamedIn(sentence, tasks) }));
    })
    .map(({ note, index }) => ({ note: note.trim().replace(/[.!;]$/, ''), index }))
    .filter(({ note }) => note !== '');
}

function editFor(task: TaskDraft, note: string): Partial<TaskDraft> {
  const title = RENAME.exec(note)?.[1];
  const priority = PRIORITY.exec(note)?.slice(1).find(Boolean)?.toLowerCase() as TaskDraft['priority'];
  if (title) return { title: capitalize(title) };
  if (priority) return { priority };
  return {
    title: `${task.title} (${shorten(note)})`,
    description: `${task.description ?? ''} You asked: ${note}.`.trim(),
  };
}

/** Changes `tasks` as one remark asks, and says what it did. */
function apply(tasks: TaskDraft[], task: TaskDraft | undefined, note: string, amend: Playbook['amend']): string {
  const added = ADD.exec(note)?.[1];
  if (added || !task || !tasks.includes(task)) {
    const title = shorten(added ? capitalize(added) : `Follow up: ${note}`);
    const place = TO_FRONT.test(note) || !added ? 0 : tasks.length;
    tasks.splice(place, 0, { title, description: `You asked: ${note}.`, priority: 'high' });
    return `added "${title}"`;
  }
  const { title } = task;
  const amended = amend?.(task, note);
  const isDrop = DROP.test(note) && tasks.length > 1;
  if (amended || RENAME.test(note) || !(isDrop || TO_FRONT.test(note) || TO_BACK.test(note))) {
    Object.assign(task, amended ?? editFor(task, note));
    return `changed "${title}"`;
  }
  tasks.splice(tasks.indexOf(task), 1);
  if (isDrop) return `dropped "${title}"`;
  tasks.splice(TO_FRONT.test(note) ? 0 : tasks.length, 0, task);
  return `moved "${title}"`;
}

/** The next version of a rejected plan. It goes by keywords: drop, add, first, last, rename and the priorities. */
export function revise(rejected: PlanDraft, feedback: string, amend?: Playbook['amend']): PlanDraft {
  const before = rejected.tasks.map(({ title, description, priority }) => ({ title, description, priority }));
  const tasks: TaskDraft[] = [...before];
  const remarks = remarksIn(feedback, before);
  if (remarks.length === 0) remarks.push({ note: 'ask what should change before any work starts' });
  const changes = remarks.map(({ note, index = -1 }) => apply(tasks, before[index], note, amend));
  return {
    title: rejected.title,
    description: rejected.description,
    reasoning: `After your feedback I ${changes.join(', ')}.`,
    tasks,
  };
}
