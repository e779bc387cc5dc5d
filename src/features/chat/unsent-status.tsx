import type { ReactElement } from 'react';
import type { UnsentMessage } from '../../domain/message.ts';
import { stakeOf } from '../../domain/situation.ts';
import { STEP_PREFIX } from '../../domain/step-message.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { useWorkActions } from '../../hooks/use-work-actions.ts';
import { Button } from '../../ui/button.tsx';

export interface UnsentProps {
  store: Conversation;
  message: UnsentMessage;
  onEdit: (text: string) => void;
}

/** Where a message stands that is not in the conversation yet, and what can be done with it. */
export function UnsentStatus({ store, message, onEdit }: UnsentProps): ReactElement {
  const { retryMessage, discardMessage } = useWorkActions();
  const { clientId, content, state, problem } = message;
  // Sent now it would move a plan, so it goes through the composer's choices again.
  const stake = useConversation(store, ({ work }) => stakeOf(work));
  const needsChoice = stake !== '' && !clientId.startsWith(STEP_PREFIX);
  const edit = (): void => {
    onEdit(content);
    discardMessage(clientId);
  };
  // One that the server holds may still be delivered, and cannot be taken back.
  const isOnlyHere = state === 'failed' || state === 'waiting';
  return (
    <>
      {problem ? (
        <span role="alert" className={state === 'failed' ? 'text-bad' : 'text-warn'}>
          {problem}
        </span>
      ) : (
        <span>{state === 'waiting' ? 'Not sent yet. It waits until the agent is free.' : 'Sending…'}</span>
      )}
      <span className="flex gap-2 empty:hidden">
        {state === 'failed' && !needsChoice && (
          <Button isSmall onClick={() => retryMessage(clientId)}>
            Retry
          </Button>
        )}
        {isOnlyHere && (
          <Button isSmall onClick={edit}>
            Edit
          </Button>
        )}
        {(isOnlyHere || problem) && (
          <Button isSmall variant="quiet" onClick={() => discardMessage(clientId)}>
            {isOnlyHere ? 'Discard' : 'Hide'}
          </Button>
        )}
      </span>
    </>
  );
}
