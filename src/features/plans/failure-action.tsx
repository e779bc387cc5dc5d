import { RotateCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { isTestConversation } from '../../domain/paths.ts';
import { retryMessageId } from '../../domain/step-message.ts';
import { type FailedTurn, UNREADABLE_PLAN } from '../../domain/work.ts';
import { useUnsent, useWorkActions } from '../../hooks/use-work-actions.ts';
import { toastFailure } from '../../ui/announcer.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Link } from '../../ui/router.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from './action-button.tsx';

/** The next step after a failed turn. */
export function FailureAction({ failure }: { failure: FailedTurn }): ReactElement | null {
  const { retryTurn } = useWorkActions();
  const unsent = useUnsent(failure.conversationPath, retryMessageId(failure.key));
  if (failure.reason === 'budget_exceeded') {
    return (
      <Link
        href={`/${isTestConversation(failure.conversationPath) ? 'test' : 'new'}/${failure.agentName}`}
        className={buttonClass('primary')}
      >
        Start a new chat
      </Link>
    );
  }
  if (failure.reason === UNREADABLE_PLAN) return null;
  const { nextTask } = failure;
  const isSending = unsent !== undefined && unsent.state !== 'failed';
  const retry = (): Promise<boolean> =>
    retryTurn(failure)
      .catch(toastFailure('Could not retry.'))
      .then((wasSent) => wasSent === true);
  return (
    <ActionButton variant="primary" icon={RotateCw} disabled={isSending} onAct={retry}>
      {isSending ? (
        'Sending…'
      ) : (
        <span className="wrap-anywhere line-clamp-3">
          <VisibleText
            text={
              nextTask
                ? `Retry from: ${nextTask.title}${nextTask.isUnapproved ? ' (added later, not approved)' : ''}`
                : 'Retry'
            }
          />
        </span>
      )}
    </ActionButton>
  );
}
