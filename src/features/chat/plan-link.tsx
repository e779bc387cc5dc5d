import { ListChecks } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PlanProjection } from '../../domain/plan.ts';
import { StatusBadge } from '../../ui/badge.tsx';
import { Link } from '../../ui/router.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { itemRoute } from '../approvals/item-route.ts';
import { planStatus } from '../plans/wording.ts';

export function PlanLink({ plan }: { plan: PlanProjection }): ReactElement {
  return (
    <Link
      href={itemRoute({ ...plan, id: plan.key })}
      className="flex items-center gap-2 rounded-lg border px-2.5 py-2 text-sm hover:bg-sunken"
    >
      <ListChecks size={15} className="shrink-0 text-muted" />
      <span className="min-w-0 flex-1 truncate font-medium">
        {plan.revision > 1 ? `Revision ${plan.revision}` : 'Plan'}: <VisibleText text={plan.title} />
      </span>
      <StatusBadge status={planStatus(plan)} />
    </Link>
  );
}
