import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Clock,
  Hand,
  LoaderCircle,
  Send,
  TriangleAlert,
} from 'lucide-react';
import type { Decision } from '../../domain/decision.ts';
import { isOpenTask, type PlanProjection, wasRejected } from '../../domain/plan.ts';
import type { Status } from '../../ui/badge.tsx';
import { plural } from '../../ui/plural.ts';

/** The button says what will happen. With an unknown mode, it claims nothing. */
export function approveLabel({ mode, tasks }: PlanProjection): string {
  if (mode === 'step_by_step') return 'Approve and run step 1';
  if (mode === 'manual') return 'Approve only';
  return mode ? `Approve and run ${plural(tasks.length, 'task')}` : 'Approve (tasks may start at once)';
}

export const FAILED: Status = { label: 'Failed', tone: 'bad', icon: CircleX };

export const ACTION_NOUNS = { approve: 'approval', reject: 'rejection' };

export function planStatus(plan: PlanProjection): Status {
  if (plan.requiresApproval) return { label: 'Needs approval', tone: 'accent', icon: Clock };
  if (plan.status === 'draft') return { label: 'Draft', tone: 'neutral', icon: CircleDashed };
  if (plan.status === 'completed') {
    // The server completes a plan with its last open task, whether or not that task was done.
    const notDone = plan.tasks.filter((task) => !isOpenTask(task) && task.status !== 'completed').length;
    return notDone > 0
      ? { label: `Ended, ${plural(notDone, 'task')} not done`, tone: 'warn', icon: TriangleAlert }
      : { label: 'Completed', tone: 'good', icon: CircleCheck };
  }
  if (plan.status === 'cancelled')
    return { label: wasRejected(plan) ? 'Rejected' : 'Cancelled', tone: 'neutral', icon: Ban };
  if (plan.phase?.name === 'paused') return { label: 'Paused', tone: 'accent', icon: CirclePause };
  if (plan.phase?.name === 'idle') return { label: 'Your move', tone: 'accent', icon: Hand };
  if (plan.phase?.name === 'finished') return { label: 'No open tasks', tone: 'neutral', icon: CircleCheck };
  return { label: 'In progress', tone: 'neutral', icon: LoaderCircle };
}

export function decisionStatus({ state, action }: Decision): Status {
  switch (state) {
    case 'sending':
      return { label: 'Sending', tone: 'neutral', icon: Send };
    case 'accepted':
      return { label: 'Waiting for the server', tone: 'neutral', icon: CircleDashed };
    case 'confirmed':
      return action === 'approve'
        ? { label: 'Approved', tone: 'good', icon: CircleCheck }
        : { label: 'Rejected', tone: 'neutral', icon: Ban };
    case 'unconfirmed':
      return { label: 'Not confirmed', tone: 'warn', icon: TriangleAlert };
    case 'failed':
      return FAILED;
    case 'stale':
      return { label: 'Not applied', tone: 'warn', icon: TriangleAlert };
  }
}
