import type { ExecutionMode } from './agent.ts';
import { type CardMessage, type ChatMessage, isAnswer, isCard, isUserText } from './message.ts';
import { failureReason, latestDecision, latestDismissal, type Note } from './note.ts';
import { agentNameOf } from './paths.ts';
import {
  furthestStatus,
  type PlanCard,
  type PlanDetails,
  type PlanProjection,
  type PlanTask,
  type TaskUpdate,
  taskKey,
  tookEffect,
} from './plan.ts';
import type { Instant } from './time.ts';

export interface PlanSources {
  /** In order of writing. */
  messages: readonly ChatMessage[];
  notes: readonly Note[];
  details: ReadonlyMap<string, PlanDetails | 'unreadable'>;
  modeOf: (agentName: string | undefined) => ExecutionMode | undefined;
}

interface PlanMessages {
  first: CardMessage;
  card: PlanCard;
  updates: TaskUpdate[];
  updatedAt: string;
  followsUserText: boolean;
}

function groupByPlan(messages: readonly ChatMessage[]): PlanMessages[] {
  const groups = new Map<string, PlanMessages>();
  let followsUserText = false;
  for (const message of messages) {
    followsUserText ||= isUserText(message);
    if (!isCard(message)) continue;
    const { card, timestamp } = message;
    const group = groups.get(card.planPath);
    if (group) group.card = { ...card, status: furthestStatus(group.card.status, card.status) };
    else groups.set(card.planPath, { first: message, card, updates: [], updatedAt: timestamp, followsUserText });
    followsUserText = false;
  }
  const all = [...groups.values()];
  for (const message of messages) {
    if (message.kind !== 'task-update') continue;
    const { planPath, planId } = message.update;
    // Plan ids repeat between agent runs, so one names the latest plan that had it.
    const group = planPath
      ? groups.get(planPath)
      : all.findLast(({ card, first }) => planId && card.planId === planId && first.writtenAt <= message.writtenAt);
    if (!group) continue;
    group.updates.push(message.update);
    group.updatedAt = message.timestamp;
  }
  return all;
}

function projectTasks({ card, updates }: PlanMessages, details: PlanProjection['details']): PlanTask[] {
  const tasks = [...card.tasks];
  const positions = new Map(tasks.map((task, index) => [task.taskId, index]));
  const change = (taskId: string | undefined, edit: (task: PlanTask | undefined) => PlanTask): void => {
    const index = positions.get(taskId) ?? tasks.length;
    positions.set(taskId, index);
    tasks[index] = edit(tasks[index]);
  };
  // Adding a task sends no message, so the agent's side may hold tasks that the card lacks.
  if (typeof details === 'object' && !positions.has(undefined)) {
    for (const stored of details.tasks) change(stored.taskId, (task) => ({ ...stored, ...task }));
  }
  for (const { task: update } of updates) {
    if (!update) continue;
    const title = update.title ?? 'Untitled task';
    const start = update.status === 'in_progress' && { wasStarted: true };
    change(update.taskId, (task) => ({ title, ...task, ...start, taskId: update.taskId, status: update.status }));
  }
  return tasks;
}

/** A turn's answer can be delivered before its task updates, and a manual task must not look runnable in between. */
function withFinishedOnAgentSide(tasks: PlanTask[], details: PlanProjection['details']): PlanTask[] {
  if (typeof details !== 'object') return tasks;
  const done = new Set(details.tasks.filter(({ status }) => status === 'completed').map(({ taskId }) => taskId));
  return tasks.map((task) => (done.has(task.taskId) ? { ...task, status: 'completed' } : task));
}

function isDismissed(group: PlanMessages, previous: PlanProjection | undefined, sources: PlanSources): boolean {
  const dismissal = latestDismissal(sources.notes, group.first.id);
  const isPending = group.card.status === 'pending_approval';
  if (!dismissal) return isPending && !!previous?.note?.closes && !group.followsUserText;
  // Taking the work up again brings it back to the queue.
  const resumedAt: Instant = Math.max(
    sources.messages.findLast(isUserText)?.storedAt ?? 0,
    latestDecision(sources.notes, group.first.id)?.storedAt ?? 0,
  );
  return dismissal.isDismissed && (isPending || dismissal.storedAt > resumedAt);
}

function projectPlan(group: PlanMessages, before: PlanProjection | undefined, sources: PlanSources): PlanProjection {
  const { first, card, updates } = group;
  const status = updates.reduce((known, update) => furthestStatus(known, update.planStatus), card.status);
  const details = sources.details.get(card.planPath);
  const agentName = agentNameOf(first.senderId) ?? agentNameOf(card.planPath);
  const mode = sources.modeOf(agentName);
  const previous = before?.status === 'cancelled' ? before : undefined;
  const tasks = withFinishedOnAgentSide(projectTasks(group, details), mode === 'manual' ? details : undefined);

  const decision = latestDecision(sources.notes, first.id);
  // The server retries a job that threw, so a decision that failed once can still be the one that counts.
  const reason =
    decision && !tookEffect(decision, { ...card, status, tasks }) ? failureReason(sources.notes, decision) : undefined;
  const note = reason === undefined ? decision : undefined;

  const approved = new Set((note?.action === 'approve' ? note.seen.tasks : card.tasks).map(taskKey));
  const wasGated = note !== undefined || card.lastActionId !== undefined || (mode ?? 'automatic') !== 'automatic';
  const isPending = status === 'pending_approval';
  const marksAdditions = wasGated && !isPending && note?.action !== 'reject';

  return {
    key: first.id,
    planPath: card.planPath,
    planId: card.planId,
    title: card.title,
    description: card.description,
    status,
    requiresApproval: isPending,
    tasks: tasks.map((task) =>
      marksAdditions && !approved.has(taskKey(task)) ? { ...task, isUnapproved: true } : task,
    ),
    lastActionId: card.lastActionId,
    sourceMessagePath: first.path,
    updatedAt: group.updatedAt,
    conversationPath: first.conversationPath,
    agentName,
    mode,
    proposedAt: first.writtenAt,
    revision: (previous?.revision ?? 0) + 1,
    previous,
    note,
    failedDecision: decision && reason !== undefined ? { note: decision, reason } : undefined,
    details,
    detailsVersion: isPending
      ? `pending ${sources.messages.findLast(isAnswer)?.id}`
      : `decided ${updates.findLast((update) => update.totalTasks)?.totalTasks ?? card.tasks.length}`,
    isDismissed: isDismissed(group, previous, sources),
  };
}

/** The plans of one conversation, oldest first. A revision is linked to its predecessor by order, never by title. */
export function projectPlans(sources: PlanSources): PlanProjection[] {
  const plans: PlanProjection[] = [];
  for (const group of groupByPlan(sources.messages)) plans.push(projectPlan(group, plans.at(-1), sources));
  return plans;
}
