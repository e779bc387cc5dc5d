import { type PlanTask, taskKey } from './plan.ts';

export interface Feedback {
  comment: string;
  /** By task key. */
  taskNotes: Record<string, string>;
}

export const NO_FEEDBACK: Feedback = { comment: '', taskNotes: {} };

/** The one text that the agent gets: the general comment, then a line for each task with a note. */
export function feedbackText({ comment, taskNotes }: Feedback, tasks: readonly PlanTask[]): string {
  const notes = new Map(Object.entries(taskNotes));
  const lines = tasks.flatMap((task, index) => {
    const note = notes.get(taskKey(task))?.trim();
    return note ? [`Task ${index + 1} ("${task.title}"): ${note}`] : [];
  });
  return [comment.trim(), ...lines].filter(Boolean).join('\n');
}
