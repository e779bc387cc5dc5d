import { RotateCw } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { isTestConversation } from '../../domain/paths.ts';
import { retryMessageId } from '../../domain/step-message.ts';
import type { FailedTurn } from '../../domain/work.ts';
import { useUnsent, useWorkActions } from '../../hooks/use-approvals.ts';
import { toastFailure } from '../../ui/announcer.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from './action-button.tsx';

const EXPLANATIONS = new Map<string | undefined, { title: string; advice: string }>([
  [
    'error',
    {
      title: 'The agent could not finish',
      advice: 'Try again. If it keeps failing, check the agent’s model and tools.',
    },
  ],
  [
    'budget_exceeded',
    {
      title: 'This conversation has used up its token budget',
      advice: 'The agent will not answer here any more. Start a new chat, or raise max_conversation_tokens.',
    },
  ],
  [
    'max_continuation_depth',
    { title: 'The agent stopped after too many tool rounds', advice: 'Send a message to let it carry on.' },
  ],
]);

export const isExplainedEnd = (finishReason: string | undefined): boolean => EXPLANATIONS.has(finishReason);

export function FailureNotice({
  reason,
  text,
  actions,
}: {
  reason: string | undefined;
  text: string;
  actions?: ReactNode;
}): ReactElement {
  const explanation = EXPLANATIONS.get(reason);
  return (
    <Notice tone={reason === 'error' ? 'bad' : 'warn'} title={explanation?.title} actions={actions}>
      <p data-testid="message-text" dir="auto" className="whitespace-pre-wrap">
        <VisibleText text={text} />
      </p>
      <p className="text-muted">{explanation?.advice}</p>
    </Notice>
  );
}

/** The next step after a failed turn. */
export function FailureAction({ failure }: { failure: FailedTurn }): ReactElement {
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
  const isSending = unsent !== undefined && unsent.state !== 'failed';
  const retry = (): Promise<boolean> =>
    retryTurn(failure)
      .catch(toastFailure('Could not retry.'))
      .then((wasSent) => wasSent === true);
  return (
    <ActionButton variant="primary" icon={RotateCw} disabled={isSending} onAct={retry}>
      {isSending ? 'Sending…' : 'Retry'}
    </ActionButton>
  );
}
