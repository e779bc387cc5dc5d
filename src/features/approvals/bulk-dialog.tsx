import { type ReactElement, useState } from 'react';
import type { PlanAction } from '../../domain/note.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { useDecision, useWork } from '../../hooks/use-approvals.ts';
import { useDecide } from '../../hooks/use-decide.ts';
import { useMessageDrafts } from '../../hooks/use-drafts.ts';
import { useFrozenPlans } from '../../hooks/use-plan-details.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Loading } from '../../ui/empty-state.tsx';
import { FIELD } from '../../ui/fields.tsx';
import { plural } from '../../ui/plural.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from '../plans/action-button.tsx';
import { DecisionNotice } from '../plans/decision-notice.tsx';
import { PlanSummary } from '../plans/plan-summary.tsx';
import { PlanTasks } from '../plans/plan-tasks.tsx';
import { approveLabel } from '../plans/wording.ts';

const DRAFT_KEY = 'bulk rejection';

function Result({ seen }: { seen: PlanProjection }): ReactElement {
  const plan = useWork(seen.conversationPath).plans.find(({ key }) => key === seen.key) ?? seen;
  const decision = useDecision(plan);
  return (
    <li data-testid="bulk-result" data-decision={decision?.state} className="space-y-1 py-2">
      <p dir="auto" className="wrap-anywhere font-medium">
        <VisibleText text={seen.title} />
      </p>
      {decision && <DecisionNotice plan={plan} decision={decision} />}
    </li>
  );
}

/** Every selected plan in full, one confirmation, then a result for each. */
export function BulkDialog({
  plans,
  onClose,
}: {
  plans: readonly PlanProjection[];
  onClose: () => void;
}): ReactElement {
  const seen = useFrozenPlans(plans);
  const { decide } = useDecide();
  const [stage, setStage] = useState<'reading' | 'rejecting' | 'sent'>('reading');
  const drafts = useMessageDrafts();
  const [feedback, setFeedback] = useState(() => drafts.read(DRAFT_KEY));
  const count = plural(plans.length, 'plan');

  const decideAll = (action: PlanAction): undefined => {
    setStage('sent');
    drafts.write(DRAFT_KEY, '');
    for (const plan of seen ?? [])
      void decide(plan, action, action === 'reject' ? { feedback: feedback.trim() } : undefined);
  };

  const footers = {
    reading: (
      <>
        <Button disabled={!seen} onClick={() => setStage('rejecting')}>
          Reject…
        </Button>
        <ActionButton variant="primary" disabled={!seen} onAct={() => decideAll('approve')}>
          Approve {count}
        </ActionButton>
      </>
    ),
    rejecting: (
      <>
        <textarea
          // biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus
          autoFocus
          aria-label="Feedback for all (optional)"
          placeholder="What should change in all of them? (optional)"
          value={feedback}
          className={`${FIELD} w-full resize-none`}
          onChange={({ target }) => {
            setFeedback(target.value);
            drafts.write(DRAFT_KEY, target.value);
          }}
        />
        <Button variant="quiet" onClick={() => setStage('reading')}>
          Back
        </Button>
        <ActionButton variant="primary" onAct={() => decideAll('reject')}>
          Reject {count}
        </ActionButton>
      </>
    ),
    sent: (
      <ActionButton autoFocus onAct={() => void onClose()}>
        Done
      </ActionButton>
    ),
  };

  return (
    <Dialog
      isWide
      title={stage === 'sent' ? `Results for ${count}` : `Review ${count}`}
      onClose={onClose}
      footer={footers[stage]}
    >
      {!seen && <Loading what="the plans" />}
      {stage === 'sent' ? (
        <ul className="-my-2 divide-y">
          {seen?.map((plan) => (
            <Result key={plan.key} seen={plan} />
          ))}
        </ul>
      ) : (
        seen?.map((plan) => (
          <article
            key={plan.key}
            className="overflow-clip rounded-lg border [contain-intrinsic-size:auto_24rem] [content-visibility:auto]"
          >
            <PlanSummary plan={plan} />
            <PlanTasks plan={plan} />
            <p className="border-t bg-sunken px-4 py-2 text-muted text-xs">Effect: {approveLabel(plan)}</p>
          </article>
        ))
      )}
    </Dialog>
  );
}
