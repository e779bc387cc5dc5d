import type { ScriptedRound, ToolCall } from '../models/types.ts';
import { table } from './markdown.ts';
import type { TrackedPlan, TrackedTask } from './situation.ts';
import type { Playbook } from './types.ts';

export const isOpen = ({ status }: TrackedTask): boolean => status === 'pending' || status === 'in_progress';
const setStatus = ({ id }: TrackedTask, status: string): ToolCall => ({
  name: 'update-task',
  arguments: { task_id: id, status },
});

function workFor({ plans, otherWork }: Playbook, task: TrackedTask): ToolCall | undefined {
  const known = plans.flatMap((plan) => plan.tasks);
  // A revision can rename a task, but only ever adds to its description.
  const original =
    known.find(({ description }) => description && task.description?.startsWith(description)) ??
    known.find(({ title }) => task.title.startsWith(title));
  if (!original) return otherWork?.(task);
  return typeof original.call === 'function' ? original.call(task) : original.call;
}

function outcomeOf({ work, status }: TrackedTask): string {
  if (work?.error) return `Not done: ${work.error}`;
  const summary = (work?.result as { summary?: unknown } | undefined)?.summary;
  if (typeof summary === 'string') return summary;
  if (work?.result !== undefined) return `\`${JSON.stringify(work.result).slice(0, 200)}\``;
  return status === 'completed' ? 'Done.' : 'Not done.';
}

function report({ title, tasks }: TrackedPlan): string {
  const done = tasks.filter(({ status }) => status === 'completed').length;
  const rows = tasks.map((task, index) => [index + 1, task.title, outcomeOf(task)]);
  return `**${title}** is finished: ${done} of ${tasks.length} tasks done.\n\n${table(['#', 'Task', 'Outcome'], rows)}`;
}

function stepSummary({ tasks }: TrackedPlan, task: TrackedTask, next: TrackedTask): string {
  return `**Task ${tasks.indexOf(task) + 1} of ${tasks.length}: ${task.title}.** ${outcomeOf(task)}\n\nNext up: ${next.title}.`;
}

/** The next round of carrying a plan out: start a task, do its work, close it, and at the end say how it went. */
export function runTasks(playbook: Playbook, plan: TrackedPlan, chosen?: TrackedTask): ScriptedRound {
  const isOneAtATime = playbook.mode === 'step_by_step' || playbook.mode === 'manual';
  const next = plan.tasks.find(isOpen);
  if (!next) return { text: report(plan) };
  const finished = plan.tasks.find((task) => task.isStarted && !isOpen(task));
  if (isOneAtATime && finished) return { text: stepSummary(plan, finished, next) };

  const task = chosen ?? next;
  if (!isOpen(task)) return { text: `"${task.title}" is already finished. Next up: ${next.title}.` };
  if (!task.isStarted) return { toolCalls: [setStatus(task, 'in_progress')] };
  const work = task.work ? undefined : workFor(playbook, task);
  if (work) return { toolCalls: [work] };
  const following = isOneAtATime ? undefined : plan.tasks.find((other) => other !== task && isOpen(other));
  const close = setStatus(task, task.work?.error ? 'cancelled' : 'completed');
  return { toolCalls: following ? [close, setStatus(following, 'in_progress')] : [close] };
}
