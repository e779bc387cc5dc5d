import { ArrowLeft, CheckCheck, MessagesSquare } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { nodeName } from '../../domain/paths.ts';
import { isOpenStatus, type PlanProjection } from '../../domain/plan.ts';
import type { FailedTurn } from '../../domain/work.ts';
import { useFollowedWork } from '../../hooks/use-followed-work.ts';
import { useSettings } from '../../hooks/use-settings.ts';
import { buttonClass, ICON_BUTTON } from '../../ui/button.tsx';
import { EmptyState, Loading } from '../../ui/empty-state.tsx';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { Kbd } from '../../ui/kbd.tsx';
import { lazy } from '../../ui/lazy.tsx';
import { Link } from '../../ui/router.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { THREE_PANES, useMedia } from '../../ui/use-media.ts';
import { useSettled } from '../../ui/use-settled.ts';
import { TriageContext } from '../plans/action-button.tsx';
import { ContinueButton } from '../plans/continue-button.tsx';
import { FailureAction } from '../plans/failure-action.tsx';
import { FailureNotice } from '../plans/failure-notice.tsx';
import { PlanCard } from '../plans/plan-card.tsx';
import { DismissButton } from './dismiss-button.tsx';
import { itemRoute } from './item-route.ts';

const SideConversation = lazy(async () => (await import('./side-conversation.tsx')).SideConversation);

const StepSummary = lazy(async () => (await import('./step-summary.tsx')).StepSummary);

const ARMING_MS = 500;
// Stepping through the queue opens no conversation until the selection rests.
const REST_MS = 150;

interface ItemPaneProps {
  conversationId: string;
  itemId: string;
  onHandled: () => void;
}

interface PlanItemProps {
  plan: PlanProjection;
  revision: PlanProjection | undefined;
  /** Of the turn that was carrying it out. */
  failure: FailedTurn | undefined;
}

function PlanItem({ plan, revision, failure }: PlanItemProps): ReactElement {
  const hasRoomBeside = useMedia(THREE_PANES);
  return (
    <PlanCard plan={plan} isPane>
      {plan.phase?.name === 'paused' && !hasRoomBeside && (
        <StepSummary conversationId={nodeName(plan.conversationPath)} />
      )}
      {plan.phase?.name === 'paused' && <ContinueButton plan={plan} next={plan.phase.next} />}
      {failure && (
        <>
          <FailureNotice reason={failure.reason} text={failure.text} />
          <div>
            <FailureAction failure={failure} />
          </div>
        </>
      )}
      {revision && (
        <Link href={itemRoute({ ...revision, id: revision.key })} className={`${buttonClass()} justify-self-start`}>
          Open revision {revision.revision}
        </Link>
      )}
    </PlanCard>
  );
}

function FailedItem({ failure }: { failure: FailedTurn }): ReactElement {
  return (
    <div className="flex min-h-full flex-col">
      <div className="p-4">
        <FailureNotice reason={failure.reason} text={failure.text} />
      </div>
      <div className="sticky bottom-0 mt-auto flex flex-wrap gap-2 border-t bg-surface px-4 py-3">
        <FailureAction failure={failure} />
        <DismissButton item={failure} />
      </div>
    </div>
  );
}

export function ItemPane({ conversationId, itemId, onHandled }: ItemPaneProps): ReactElement {
  const { work, isLoading } = useFollowedWork(conversationId, itemId);
  const failure = [work.failure?.key, work.failure?.planKey].includes(itemId) ? work.failure : undefined;
  const plan = work.plans.find(({ key }) => key === (failure?.planKey ?? itemId));
  const [{ singleKeyShortcuts }] = useSettings();
  const hasRoomBeside = useMedia(THREE_PANES);
  const isResting = useSettled(conversationId, REST_MS);

  const shown = [itemId, isLoading, plan?.phase?.name === 'paused' && plan.phase.next.title, failure?.key].join();
  const isArmed = useSettled(shown, ARMING_MS);
  const content = JSON.stringify([
    plan?.title,
    plan?.description,
    plan?.tasks.map(({ title, priority }) => [title, priority]),
  ]);
  const areKeysArmed = useSettled(shown + content, ARMING_MS) && singleKeyShortcuts;

  const pane = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the previous item's button had the focus, and has just gone
  useEffect(() => {
    if (document.activeElement === document.body) pane.current?.focus({ preventScroll: true });
  }, [itemId]);

  return (
    <>
      <div ref={pane} tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
        <TriageContext value={{ isArmed, areKeysArmed, onHandled }}>
          <div className="flex h-12 shrink-0 items-center gap-1 border-b px-2">
            <Link href="/approvals" aria-label="Back to the queue" className={`${ICON_BUTTON} md:hidden`}>
              <ArrowLeft size={16} />
            </Link>
            <p className="flex-1 px-2 text-muted text-xs">
              {singleKeyShortcuts && (
                <span className="flex items-center gap-1 whitespace-nowrap max-lg:hidden">
                  <Kbd>j</Kbd>
                  <Kbd>k</Kbd> to move, <Kbd>?</Kbd> for all keys
                </span>
              )}
            </p>
            {plan && isOpenStatus(plan.status) && <DismissButton key={itemId} item={failure ?? plan} isSmall />}
            <Link href={`/chat/${conversationId}`} className={buttonClass('quiet', true)}>
              <MessagesSquare size={14} />
              Open chat
            </Link>
          </div>
          <ScrollRegion
            key={itemId}
            label="Selected item"
            className={`flex-1 scroll-pb-32 ${plan || failure ? '' : 'flex'}`}
          >
            <ErrorBoundary what="This item">
              {plan && (
                <PlanItem
                  plan={plan}
                  revision={work.plans.find(({ previous }) => previous?.key === itemId)}
                  failure={failure}
                />
              )}
              {failure && !plan && <FailedItem failure={failure} />}
              {isLoading && <Loading what="the item" />}
              {!plan && !failure && !isLoading && (
                <EmptyState icon={CheckCheck} title="This item is no longer in the queue">
                  Its conversation has moved on, or was deleted.
                </EmptyState>
              )}
            </ErrorBoundary>
          </ScrollRegion>
        </TriageContext>
      </div>
      {hasRoomBeside && (
        <aside aria-label="Conversation" className="flex w-[32%] max-w-xl shrink-0 flex-col border-l">
          {isResting && <SideConversation conversationId={conversationId} />}
        </aside>
      )}
    </>
  );
}
