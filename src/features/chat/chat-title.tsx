import type { ReactElement } from 'react';
import { agentNameOf } from '../../domain/paths.ts';
import { useAgent } from '../../hooks/use-agents.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { usePeople } from '../../hooks/use-directory.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { agentModeLabel } from '../plans/mode-labels.ts';

interface ChatTitleProps {
  store: Conversation;
  /** Whom a conversation that does not exist yet will be with. */
  participant?: string;
  as: 'h1' | 'h2';
}

export function ChatTitle({ store, participant, as: Heading }: ChatTitleProps): ReactElement {
  const conversation = useConversation(store, (snapshot) => snapshot.conversation);
  const recipient = conversation?.recipientId ?? participant;
  const agentName = agentNameOf(recipient);
  const agent = useAgent(agentName);
  const people = usePeople(recipient !== undefined && !agentName && !conversation?.recipientName).data;
  const name =
    agent?.title ?? agentName ?? conversation?.recipientName ?? people?.find(({ id }) => id === recipient)?.displayName;
  const facts = [
    name,
    recipient && !agentName && 'Direct message',
    agent && agentModeLabel(agent),
    agent?.isScripted && 'scripted model',
  ];
  return (
    <div className="min-w-0 flex-1 leading-tight">
      <Heading dir="auto" className="truncate text-left font-semibold">
        <VisibleText text={conversation?.title ?? (participant ? 'New chat' : 'Chat')} />
      </Heading>
      <p className="truncate text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
    </div>
  );
}
