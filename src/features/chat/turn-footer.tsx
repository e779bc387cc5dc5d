import { EyeOff, LoaderCircle, Square, WifiOff } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isTestConversation } from '../../domain/paths.ts';
import type { PlanProjection } from '../../domain/plan.ts';
import { stepSummaryOf } from '../../domain/timeline.ts';
import { isRunning } from '../../domain/turn.ts';
import { useConnection } from '../../hooks/use-approvals.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { useStopAgent } from '../../hooks/use-stop-agent.ts';
import { toastFailure } from '../../ui/announcer.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { guardAgainstNextClick } from '../../ui/click-guard.ts';
import { Notice } from '../../ui/notice.tsx';
import { Link } from '../../ui/router.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { itemRoute } from '../approvals/item-route.ts';
import { ContinueButton } from '../plans/continue-button.tsx';
import { FailureAction } from '../plans/failure-action.tsx';
import { FailureNotice } from '../plans/failure-notice.tsx';
import { noActivitySince } from '../plans/no-activity.tsx';

function Working({ store }: { store: Conversation }): ReactElement {
  const isStreamLost = useConversation(store, (snapshot) => snapshot.isStreamLost);
  const isCutOff = useConnection().connection === 'reconnecting' || isStreamLost;
  const stopAgent = useStopAgent(store);
  const [isStopping, setStopping] = useState(false);
  const stop = async (): Promise<void> => {
    setStopping(true);
    guardAgainstNextClick();
    await stopAgent?.().catch(toastFailure('The agent may still be running.'));
    // Continue takes this button's place.
    guardAgainstNextClick();
    setStopping(false);
  };
  return (
    <div className="flex items-center gap-2 text-muted text-sm">
      {isCutOff ? <WifiOff size={14} /> : <LoaderCircle size={14} />}
      <span className="flex-1">{isCutOff ? 'Reconnecting…' : 'Working…'}</span>
      <Button
        variant="quiet"
        isSmall
        icon={EyeOff}
        title="Hides the live text. The agent carries on."
        onClick={() => store.stop()}
      >
        Stop watching
      </Button>
      {stopAgent && (
        <Button isSmall icon={Square} disabled={isStopping} onClick={stop}>
          {isStopping ? 'Stopping…' : 'Stop agent'}
        </Button>
      )}
    </div>
  );
}

function StepPause({ store, plan }: { store: Conversation; plan: PlanProjection }): ReactElement | null {
  const hasSummary = useConversation(store, ({ timeline }) => stepSummaryOf(timeline) !== undefined);
  if (plan.phase?.name !== 'paused') return null;
  const { next, lastDone } = plan.phase;
  return (
    <div className="space-y-2 rounded-xl border border-accent p-3">
      <p className="wrap-anywhere text-muted text-sm">
        Paused {next.wasStarted ? 'at' : 'before'} step {plan.tasks.indexOf(next) + 1} of {plan.tasks.length}.{' '}
        {lastDone && !hasSummary && <VisibleText text={`Done: ${lastDone.title}.`} />}
        {plan.details === 'unreadable' && !hasSummary && ' The step’s summary is not readable on this server.'}
      </p>
      <ContinueButton plan={plan} next={next} />
    </div>
  );
}

/** Under the last message: what the agent is doing, or what it is waiting for. */
export function TurnFooter({ store, isBesideQueue }: { store: Conversation; isBesideQueue: boolean }): ReactElement {
  const { plans, failure, turn } = useConversation(store, ({ work }) => work);
  const isWorking = useConversation(store, ({ isStreaming, work }) => isStreaming && isRunning(work.turn));
  const unwatched = useConversation(store, (snapshot) => snapshot.unwatched);
  const streamError = useConversation(store, (snapshot) => snapshot.streamError);
  const oldestLoaded = useConversation(store, ({ messages, hasOlder }) => (hasOlder ? messages[0]?.writtenAt : 0)) ?? 0;
  const paused = plans.find((plan) => plan.phase?.name === 'paused');
  const waitingAbove = plans.filter(
    (plan) =>
      (plan.requiresApproval || plan.phase?.name === 'idle') &&
      plan.proposedAt < oldestLoaded &&
      !isTestConversation(store.path),
  );
  return (
    <>
      {isWorking && <Working store={store} />}
      {unwatched === 'stopped' && (
        <p className="text-muted text-sm">
          You stopped watching. The agent carries on, and its answer will appear here.
        </p>
      )}
      {unwatched === 'quiet' && (
        <Notice title={noActivitySince(turn.activeAt)}>
          The agent may be busy, or it may have stopped. Whatever it stores will appear here.
        </Notice>
      )}
      {streamError && <FailureNotice reason="error" text={streamError} />}
      {!isBesideQueue && failure && <FailureAction failure={failure} />}
      {!isBesideQueue && paused && <StepPause store={store} plan={paused} />}
      {!isBesideQueue &&
        waitingAbove.map((plan) => (
          <Link key={plan.key} href={itemRoute({ ...plan, id: plan.key })} className={buttonClass()}>
            <VisibleText text={`An earlier plan is waiting: ${plan.title}`} />
          </Link>
        ))}
    </>
  );
}
