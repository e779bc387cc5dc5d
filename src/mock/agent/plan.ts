import { randomUUID } from 'node:crypto';
import type { PlanDraft, TaskDraft } from '../models/types.ts';
import type { Properties } from '../storage/nodes.ts';
import { isOpenPlan } from '../storage/tags.ts';
import type { StoredNode } from '../types.ts';
import type { Chat } from './chat.ts';
import { cardStateOf } from './letters.ts';

export const isOpenTask = ({ properties: { status } }: StoredNode): boolean =>
  status === 'pending' || status === 'in_progress';

export function taskSummary({ id, properties: { title, status, priority } }: StoredNode, index: number): Properties {
  return { task_id: id, task_number: index + 1, title, status, priority };
}

/** A stored plan with its tasks. It keeps the user's card in step with every change. */
export class Plan {
  readonly tasks: StoredNode[];
  private readonly chat: Chat;
  node: StoredNode;

  constructor(chat: Chat, node: StoredNode) {
    this.chat = chat;
    this.node = node;
    this.tasks = chat.nodes.children(node.path, 'raisin:AITask');
  }

  static latest(chat: Chat): Plan | undefined {
    const [node] = chat.nodes.taggedIn(chat.path, 'plan', { newest: 1 });
    return node && new Plan(chat, node);
  }

  /** A new plan replaces an open one, so that an approval always means exactly one list of tasks. */
  static propose(chat: Chat, messagePath: string, { title, description = '', reasoning, tasks }: PlanDraft): Plan {
    const earlier = Plan.latest(chat);
    if (isOpenPlan(earlier?.status)) {
      earlier?.releaseRunningTasks();
      earlier?.update({ status: 'cancelled' });
    }
    const id = randomUUID();
    const status = chat.isGated ? 'pending_approval' : 'in_progress';
    const properties = { title, description, reasoning, status, estimated_steps: tasks.length, completed_steps: 0 };
    const plan = new Plan(chat, chat.nodes.insert(`${messagePath}/plan-${id}`, 'raisin:AIPlan', properties, id));
    for (const task of tasks) plan.addTask(task);
    chat.post('ai_plan', title, plan.card(), id);
    return plan;
  }

  get status(): string {
    return this.node.properties.status;
  }

  get cardPath(): string {
    return `${this.chat.userPath}/msg-${this.node.id}`;
  }

  get nextTask(): StoredNode | undefined {
    return this.tasks.find(isOpenTask);
  }

  card(): Properties {
    const { id, path, properties } = this.node;
    const { title, description, status } = properties;
    const tasks = this.tasks.map(taskSummary);
    return { plan_id: id, plan_path: path, title, description, status, requires_approval: this.chat.isGated, tasks };
  }

  progress(): Properties {
    const completed = this.tasks.filter((task) => task.properties.status === 'completed').length;
    return {
      plan_id: this.node.id,
      plan_path: this.node.path,
      plan_status: this.status,
      total_tasks: this.tasks.length,
      completed_tasks: completed,
      pending_tasks: this.tasks.length - completed,
    };
  }

  update(patch: Properties): void {
    this.node = this.chat.nodes.update(this.node.path, patch) ?? this.node;
    if (patch.status !== undefined) this.syncCard();
  }

  /** Edits the card in place, with no new message and no event on the stream. */
  syncCard(): void {
    const { nodes } = this.chat;
    const card = nodes.get(this.cardPath);
    if (card) nodes.update(card.path, { data: { ...card.properties.data, ...cardStateOf(this.node.properties) } });
  }

  addTask({ title, description = '', priority = 'normal' }: TaskDraft): StoredNode {
    const path = `${this.node.path}/task-${this.tasks.length + 1}`;
    const task = this.chat.nodes.insert(path, 'raisin:AITask', { title, description, priority, status: 'pending' });
    this.tasks.push(task);
    return task;
  }

  setTaskStatus(task: StoredNode, status: string, notes?: string): void {
    const updated = this.chat.nodes.update(task.path, { status, completion_notes: notes }) ?? task;
    this.tasks[this.tasks.indexOf(task)] = updated;
    this.announce(updated);
  }

  /** Tells the user of a task's state, and completes the plan with its last open task. */
  announce({ id, properties: { title, status } }: StoredNode): void {
    const counts = { completed_steps: this.progress().completed_tasks, estimated_steps: this.tasks.length };
    this.update(this.nextTask ? counts : { ...counts, status: 'completed' });
    this.chat.post('ai_task_update', `Task "${title}" is ${status}`, {
      task_id: id,
      title,
      status,
      ...this.progress(),
    });
  }

  releaseRunningTasks(): void {
    for (const task of this.tasks) if (task.properties.status === 'in_progress') this.setTaskStatus(task, 'pending');
  }
}
