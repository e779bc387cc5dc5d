import type { ReactElement, ReactNode } from 'react';
import type { ChatMessage, UnsentMessage } from '../../domain/message.ts';
import { stakeOf } from '../../domain/situation.ts';
import { STEP_PREFIX } from '../../domain/step-message.ts';
import { toDate } from '../../domain/time.ts';
import { useAuth } from '../../hooks/use-auth.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { useWorkActions } from '../../hooks/use-work-actions.ts';
import { Button } from '../../ui/button.tsx';
import { formatMoment } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

interface BubbleProps {
  text: string;
  state: 'stored' | 'sending' | 'failed';
  sender?: string;
  children: ReactNode;
}

function Bubble({ text, state, sender, children }: BubbleProps): ReactElement {
  return (
    <div
      data-testid="message"
      data-role="user"
      data-state={state}
      className={`flex flex-col gap-1 pt-2 ${sender ? 'items-start' : 'items-end'}`}
    >
      <span className={sender ? 'text-muted text-xs' : 'sr-only select-none'}>{sender ?? 'You: '}</span>
      <p
        data-testid="message-text"
        dir="auto"
        className={`wrap-anywhere max-w-[85%] whitespace-pre-wrap rounded-xl px-3 py-2 ${sender ? 'bg-sunken' : 'bg-accent-soft'}`}
      >
        <VisibleText text={text} />
      </p>
      <div className="flex min-h-4 flex-wrap items-center justify-end gap-2 text-muted text-xs">{children}</div>
    </div>
  );
}

export function PersonMessage({ store, message }: { store: Conversation; message: ChatMessage }): ReactElement {
  const { user } = useAuth();
  const otherPerson = useConversation(store, ({ conversation }) =>
    conversation?.type === 'direct_message' ? (conversation.recipientName ?? 'Them') : undefined,
  );
  const date = toDate(message.writtenAt);
  return (
    <Bubble text={message.content} state="stored" sender={message.senderId === user?.id ? undefined : otherPerson}>
      <time dateTime={date.toISOString()}>{formatMoment(date)}</time>
    </Bubble>
  );
}

interface UnsentProps {
  store: Conversation;
  message: UnsentMessage;
  onEdit: (text: string) => void;
}

export function UnsentBubble({ store, message, onEdit }: UnsentProps): ReactElement {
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
    <Bubble text={content} state={state === 'failed' ? state : 'sending'}>
      {problem ? (
        <span role="alert" className={state === 'failed' ? 'text-bad' : 'text-warn'}>
          {problem}
        </span>
      ) : (
        <span>{state === 'waiting' ? 'Not sent yet. It goes out when the agent has finished.' : 'Sending…'}</span>
      )}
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
    </Bubble>
  );
}
