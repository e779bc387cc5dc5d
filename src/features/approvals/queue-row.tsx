import { memo, type ReactElement } from 'react';
import { highestPriority, type PlanProjection } from '../../domain/plan.ts';
import type { QueueItem } from '../../domain/queue.ts';
import { toDate } from '../../domain/time.ts';
import { useDecision } from '../../hooks/use-approvals.ts';
import { Badge, StatusBadge } from '../../ui/badge.tsx';
import { plural } from '../../ui/plural.ts';
import { Link } from '../../ui/router.tsx';
import { Age } from '../../ui/time.tsx';
import { revealInvisible } from '../../ui/visible-text/reveal-invisible.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { NoActivity } from '../plans/no-activity.tsx';
import { PriorityBadge } from '../plans/priority-badge.tsx';
import { decisionStatus } from '../plans/wording.ts';
import { itemRoute } from './item-route.ts';

function PlanFacts({ plan }: { plan: PlanProjection }): ReactElement {
  const decision = useDecision(plan);
  const done = plan.tasks.filter((task) => task.status === 'completed').length;
  return (
    <>
      <span className="tabular-nums">
        · {plan.requiresApproval ? plural(plan.tasks.length, 'task') : `${done} of ${plan.tasks.length} done`}
      </span>
      <PriorityBadge priority={highestPriority(plan.tasks)} />
      {plan.revision > 1 && <Badge>Revision {plan.revision}</Badge>}
      {decision && decision.state !== 'confirmed' && <StatusBadge status={decisionStatus(decision)} />}
      {plan.phase?.name === 'running' && <NoActivity since={plan.phase.lastActivityAt} />}
    </>
  );
}

interface QueueRowProps {
  item: QueueItem;
  agentTitle: string;
  isSelected: boolean;
  isChecked: boolean;
  onCheck: (id: string) => void;
}

export const QueueRow = memo(function QueueRow({
  item,
  agentTitle,
  isSelected,
  isChecked,
  onCheck,
}: QueueRowProps): ReactElement {
  return (
    <div
      data-testid="approval-row"
      data-kind={item.kind}
      className={`flex border-b ${isSelected ? 'bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]' : 'hover:bg-sunken'}`}
    >
      {item.kind === 'approve' && (
        <label className="flex w-8 shrink-0 justify-center pt-3 pl-1">
          <input
            type="checkbox"
            aria-label={`Select ${revealInvisible(item.title)}`}
            checked={isChecked}
            className="size-4 accent-accent"
            onChange={() => onCheck(item.id)}
          />
        </label>
      )}
      <Link
        href={itemRoute(item)}
        aria-current={isSelected || undefined}
        className={`min-w-0 flex-1 space-y-1 py-2.5 pr-3 -outline-offset-2 ${item.kind === 'approve' ? 'pl-1' : 'pl-9'}`}
      >
        <span className="flex items-baseline justify-between gap-2">
          <span dir="auto" className="wrap-anywhere line-clamp-2 font-medium">
            <VisibleText text={item.title} />
          </span>
          <Age date={toDate(item.since)} />
        </span>
        <span className="flex min-h-5 flex-wrap items-center gap-x-1.5 gap-y-1 text-muted text-xs">
          {agentTitle}
          {item.plan && <PlanFacts plan={item.plan} />}
        </span>
      </Link>
    </div>
  );
});
