import type { ExecutionMode } from './agent.ts';
import type { DecisionNote, PlanAction } from './note.ts';
import type { Instant } from './time.ts';

export const PLAN_STATUSES = ['draft', 'pending_approval', 'in_progress', 'completed', 'cancelled'] as const;
export type PlanStatus = (typeof PLAN_STATUSES)[number];

export const PRIORITIES = ['low', 'normal', 'high', 'urgent'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface PlanTask {
  taskId?: string;
  title: string;
  /** pending, in_progress, completed, cancelled or failed; a newer server may add others. */
  status: string;
  description?: string;
  priority?: Priority;
  /** It was not in the plan that was approved. */
  isUnapproved?: boolean;
  /** It has been in progress, even if a stop or a crash has since put it back. */
  wasStarted?: boolean;
}

export interface PlanCard {
  planPath: string;
  planId?: string;
  title: string;
  description: string;
  status: PlanStatus;
  tasks: PlanTask[];
  lastActionId?: string;
}

export interface TaskUpdate {
  planPath?: string;
  planId?: string;
  planStatus?: PlanStatus;
  totalTasks?: number;
  /** Absent when the update describes the plan as a whole. */
  task?: { taskId: string; title?: string; status: string };
}

/** What only the agent's side of the conversation holds. */
export interface PlanDetails {
  reasoning?: string;
  tasks: PlanTask[];
  /** Tools that ran while the plan was waiting for a decision. */
  earlyTools: string[];
}

/** Where an approved plan stands. */
export type PlanPhase =
  | { name: 'running'; lastActivityAt: Instant }
  | { name: 'paused'; since: Instant; next: PlanTask; lastDone?: PlanTask }
  /** No turn is running and tasks are open. `canRunTasks` offers a button on each. */
  | { name: 'idle'; since: Instant; canRunTasks: boolean }
  /** Every task is closed, though the server has not closed the plan. */
  | { name: 'finished' };

export interface PlanProjection {
  /** The id of the plan's card. */
  key: string;
  planPath: string;
  planId?: string;
  title: string;
  description: string;
  status: PlanStatus;
  requiresApproval: boolean;
  tasks: PlanTask[];
  lastActionId?: string;
  sourceMessagePath: string;
  updatedAt: string;
  conversationPath: string;
  agentName?: string;
  mode?: ExecutionMode;
  proposedAt: Instant;
  /** 1, or one more than the cancelled plan just before it. */
  revision: number;
  previous?: PlanProjection;
  /** The standing decision note; one that is known to have failed is in `failedDecision` instead. */
  note?: DecisionNote;
  failedDecision?: { note: DecisionNote; reason: string };
  /** Undefined until asked for. */
  details?: PlanDetails | 'unreadable';
  /** Changes when `details` should be read again. */
  detailsVersion: string;
  phase?: PlanPhase;
  isDismissed: boolean;
}

const STATUS_RANK: Record<PlanStatus, number> = {
  draft: 0,
  pending_approval: 1,
  in_progress: 2,
  completed: 3,
  cancelled: 3,
};

/** A plan only moves forward, whatever order the news arrives in. */
export function furthestStatus(known: PlanStatus, reported: PlanStatus | undefined): PlanStatus {
  return reported && STATUS_RANK[reported] > STATUS_RANK[known] ? reported : known;
}

export const isOpenStatus = (status: PlanStatus): boolean => status === 'pending_approval' || status === 'in_progress';
export const isOpenTask = (task: Pick<PlanTask, 'status'>): boolean =>
  task.status === 'pending' || task.status === 'in_progress';
export const isUnfinished = (task: PlanTask, plan: PlanProjection): boolean =>
  task.status === 'pending' ? !!task.wasStarted : task.status === 'in_progress' && plan.phase?.name !== 'running';
export const taskKey = (task: Pick<PlanTask, 'taskId' | 'title'>): string => task.taskId ?? task.title;

/** Whether the stored plan shows that this decision took effect. */
export function tookEffect(
  decision: { action: PlanAction; actionId?: string },
  plan: Pick<PlanCard, 'status' | 'tasks' | 'lastActionId'>,
): boolean {
  if (plan.status === 'pending_approval') return false;
  // Only this tells an approved plan that was cancelled before its first task from a rejected one.
  if (decision.actionId !== undefined && decision.actionId === plan.lastActionId) return true;
  const wasApproved =
    plan.status === 'in_progress' ||
    plan.status === 'completed' ||
    plan.tasks.some((task) => task.status === 'completed' || task.status === 'in_progress');
  if (decision.action === 'approve') return wasApproved;
  const wasApprovedElsewhere = wasApproved && decision.actionId !== undefined && plan.lastActionId !== undefined;
  return plan.status === 'cancelled' && !wasApprovedElsewhere;
}

export const wasRejected = (plan: PlanProjection): boolean =>
  plan.note?.action === 'reject' && tookEffect(plan.note, plan);

export function highestPriority(tasks: readonly PlanTask[]): Priority | undefined {
  return PRIORITIES.findLast((priority) => tasks.some((task) => task.priority === priority));
}

/** Whether `current` says what the operator read. A description counts once it has been on screen. */
export function isPlanAsSeen(
  seen: Pick<PlanProjection, 'title' | 'description' | 'tasks'>,
  current: PlanProjection,
): boolean {
  const isSameTask = (task: PlanTask, now: PlanTask | undefined): boolean =>
    task.taskId === now?.taskId &&
    task.title === now?.title &&
    (task.priority === undefined || task.priority === now.priority) &&
    (task.description === undefined || task.description === now.description);
  return (
    seen.title === current.title &&
    seen.description === current.description &&
    seen.tasks.length === current.tasks.length &&
    seen.tasks.every((task, index) => isSameTask(task, current.tasks[index]))
  );
}

/** The plan that a message would move. One sent while a step runs is queued, and starts the next step. */
export function planAtStake(plans: readonly PlanProjection[]): PlanProjection | undefined {
  return plans.findLast(
    ({ requiresApproval, phase, mode }) =>
      requiresApproval || phase?.name === 'paused' || (phase?.name === 'running' && mode === 'step_by_step'),
  );
}
