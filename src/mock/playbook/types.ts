import type { ExecutionMode } from '../../domain/agent.ts';
import type { PlanDraft, TaskDraft, ToolCall } from '../models/types.ts';

export interface PlaybookTask extends TaskDraft {
  /** The work. A function gets the task as it was approved, which a revision may have changed. */
  call?: ToolCall | ((task: TaskDraft) => ToolCall);
}

export interface PlaybookPlan extends PlanDraft {
  /** The message that asks for this plan. The first plan answers any other that starts with "Plan". */
  prompt?: string;
  tasks: PlaybookTask[];
}

export interface PlaybookAnswer {
  prompt: string;
  /** Other messages that get this answer. */
  keywords?: RegExp;
  call?: ToolCall;
  // biome-ignore lint/suspicious/noExplicitAny: whatever the tool returned
  reply: string | ((result: any) => string);
}

/** What a scripted agent knows how to do. */
export interface Playbook {
  mode: ExecutionMode;
  plans: PlaybookPlan[];
  answers?: PlaybookAnswer[];
  /** The work for a task that no plan here has, such as one that feedback added. */
  otherWork?(task: TaskDraft): ToolCall;
  /** Applies a note that only this agent understands, or returns nothing. */
  amend?(task: TaskDraft, note: string): TaskDraft | undefined;
}
