import type { ReactElement } from 'react';
import { isOpenStatus, type PlanProjection } from '../../domain/plan.ts';
import { useAgentTitles } from '../../hooks/use-agents.ts';
import { StatusBadge } from '../../ui/badge.tsx';
import { Notice } from '../../ui/notice.tsx';
import { plural } from '../../ui/plural.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { MODE_LABELS } from './mode-labels.ts';
import { FAILED, planStatus } from './wording.ts';

function Progress({ tasks }: Pick<PlanProjection, 'tasks'>): ReactElement {
  const done = tasks.filter((task) => task.status === 'completed').length;
  return (
    <div className="flex items-center gap-3 text-muted text-xs tabular-nums">
      <div
        role="progressbar"
        aria-label="Tasks done"
        aria-valuenow={done}
        aria-valuemax={tasks.length}
        className="h-1.5 flex-1 rounded-full bg-hover"
      >
        <div className="h-full rounded-full bg-good" style={{ width: `${(100 * done) / (tasks.length || 1)}%` }} />
      </div>
      {done} of {tasks.length} done
    </div>
  );
}

export function PlanSummary({ plan, hasFailed }: { plan: PlanProjection; hasFailed?: boolean }): ReactElement {
  const titleOf = useAgentTitles();
  const details = typeof plan.details === 'object' ? plan.details : undefined;
  const facts = [
    titleOf(plan.agentName),
    plan.mode ? MODE_LABELS[plan.mode] : 'Mode unknown',
    plural(plan.tasks.length, 'task'),
    plan.revision > 1 && `Revision ${plan.revision}`,
    plan.isDismissed && isOpenStatus(plan.status) && 'Dismissed from the queue',
  ];
  return (
    <div className="space-y-2 p-4">
      <div className="flex items-start justify-between gap-3">
        <h2 dir="auto" className="wrap-anywhere font-semibold text-lg leading-snug">
          <VisibleText text={plan.title} />
        </h2>
        <StatusBadge status={hasFailed ? FAILED : planStatus(plan)} />
      </div>
      <p className="text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
      {plan.description && (
        <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
          <VisibleText text={plan.description} />
        </p>
      )}
      {details?.reasoning && (
        <details className="text-muted text-sm">
          <summary className="w-fit py-0.5">Why this plan</summary>
          <p dir="auto" className="wrap-anywhere whitespace-pre-wrap pt-1">
            <VisibleText text={details.reasoning} />
          </p>
        </details>
      )}
      {plan.details === undefined && plan.requiresApproval && (
        <p className="animate-appear-late text-warn text-xs">Task details have not loaded yet.</p>
      )}
      {plan.details === 'unreadable' && (
        <p className="text-muted text-xs">Task details are not readable on this server.</p>
      )}
      {details && details.earlyTools.length > 0 && (
        <Notice tone="warn" title="Ran before approval">
          The agent called <VisibleText text={[...new Set(details.earlyTools)].join(', ')} /> while this plan was
          waiting for a decision.
        </Notice>
      )}
      {(plan.status === 'in_progress' || plan.status === 'completed') && <Progress tasks={plan.tasks} />}
    </div>
  );
}
