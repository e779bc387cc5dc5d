import { StepForward } from 'lucide-react';
import type { ReactElement } from 'react';
import { isUnfinished, type PlanProjection, type PlanTask } from '../../domain/plan.ts';
import { STEP_PREFIX } from '../../domain/step-message.ts';
import { useUnsent, useWorkActions } from '../../hooks/use-work-actions.ts';
import { Notice } from '../../ui/notice.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from './action-button.tsx';

export function ContinueButton({ plan, next }: { plan: PlanProjection; next: PlanTask }): ReactElement {
  const { startTask } = useWorkActions();
  const unsent = useUnsent(plan.conversationPath, STEP_PREFIX);
  if (unsent && unsent.state !== 'failed')
    return <p className="flex min-h-8 items-center text-muted text-sm">{unsent.problem ?? 'Sending…'}</p>;
  return (
    <div className="space-y-2">
      {next.isUnapproved && <Notice tone="warn">The next task was added after you approved this plan.</Notice>}
      {isUnfinished(next, plan) && (
        <Notice tone="warn">This task was started and did not finish. Some of it may have taken effect.</Notice>
      )}
      {unsent && (
        <Notice tone="bad" isAlert>
          {unsent.problem} Pressing Continue again is safe.
        </Notice>
      )}
      <ActionButton
        variant="primary"
        icon={StepForward}
        shortcut="c"
        data-testid="step-continue-button"
        className="max-md:w-full"
        onAct={() => startTask(plan, next)}
      >
        <span className="wrap-anywhere line-clamp-3">
          Continue: <VisibleText text={next.title} />
        </span>
      </ActionButton>
    </div>
  );
}
