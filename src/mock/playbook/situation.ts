import { isPlanningTool } from '../../domain/agent.ts';
import { isApproval } from '../models/operator-messages.ts';
import type { ChatMessage, PlanDraft, TaskDraft } from '../models/types.ts';
import type { Properties } from '../storage/nodes.ts';

/** A tool call with what came back. */
export interface Exchange {
  name: string;
  input: Properties;
  /** Undefined when the server passed nothing on. */
  result: unknown;
  error?: string;
}

export interface TrackedTask extends TaskDraft {
  id?: string;
  status: string;
  /** Within the current turn. A task left running by an earlier one has been put back to pending. */
  isStarted?: boolean;
  work?: Exchange;
}

export interface TrackedPlan extends PlanDraft {
  tasks: TrackedTask[];
  isApproved: boolean;
}

/** Where a conversation stands, worked out from its messages alone. */
export interface Situation {
  prompt: string;
  /** The calls made since the prompt. */
  turn: Exchange[];
  plan?: TrackedPlan;
  hasUpdatedTasks: boolean;
}

// RaisinDB's own corrections, which it sends in the user's role.
const NUDGE = /^(You returned an empty response|Your previous response used invalid function call syntax)/;

function parse(json: string): Properties | undefined {
  try {
    const value = JSON.parse(json);
    return value === '' ? undefined : value;
  } catch {
    return undefined;
  }
}

function planFrom({ name, input, result }: Exchange): TrackedPlan | undefined {
  const stored = (result ?? {}) as Properties;
  const draft = name === 'create-plan' ? input : stored;
  if (!Array.isArray(draft.tasks) || stored.status === 'cancelled') return undefined;
  const tasks = draft.tasks.map(({ title, description, priority, status = 'pending' }, index) => {
    return { title, description, priority, status, id: stored.tasks?.[index]?.task_id };
  });
  const { title, description, reasoning } = draft;
  return { title, description, reasoning, tasks, isApproved: stored.status === 'in_progress' };
}

function record(situation: Situation, exchange: Exchange): void {
  const { name, input, error } = exchange;
  const { plan } = situation;
  situation.turn.push(exchange);
  if (!isPlanningTool(name)) {
    const running = plan?.tasks.find((task) => task.isStarted && task.status === 'in_progress');
    if (running) running.work = exchange;
  } else if (error === undefined && (name === 'create-plan' || name === 'get-plan-status')) {
    situation.plan = planFrom(exchange);
  } else if (error === undefined && name === 'update-task') {
    situation.hasUpdatedTasks = true;
    const task = plan?.tasks.find(({ id }) => id === input.task_id);
    if (!plan || !task) return;
    plan.isApproved = true;
    Object.assign(
      task,
      { status: input.status },
      input.status === 'in_progress' && { isStarted: true, work: undefined },
    );
  }
}

export function readSituation(messages: ChatMessage[]): Situation {
  const situation: Situation = { prompt: '', turn: [], hasUpdatedTasks: false };
  const results = new Map(messages.map(({ tool_call_id, content }) => [tool_call_id, content]));
  for (const { role, content, tool_calls = [] } of messages) {
    if (role === 'user' && !NUDGE.test(content)) {
      Object.assign(situation, { prompt: content.trim(), turn: [] });
      for (const task of situation.plan?.tasks ?? []) task.isStarted = false;
      if (situation.plan && isApproval(content)) situation.plan.isApproved = true;
    }
    for (const { id, function: call } of tool_calls) {
      const result = parse(results.get(id) ?? '');
      const error = result?.error ? String(result.error) : undefined;
      record(situation, { name: call.name, input: parse(call.arguments) ?? {}, result, error });
    }
  }
  return situation;
}
