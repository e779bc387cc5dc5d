import type { ReactElement, ReactNode } from 'react';
import type { ChatMessage } from '../../domain/message.ts';
import { toDate } from '../../domain/time.ts';
import { useAuth } from '../../hooks/use-auth.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { formatMoment } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { type UnsentProps, UnsentStatus } from './unsent-status.tsx';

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

export function UnsentBubble(props: UnsentProps): ReactElement {
  const { content, state } = props.message;
  return (
    <Bubble text={content} state={state === 'failed' ? state : 'sending'}>
      <UnsentStatus {...props} />
    </Bubble>
  );
}
