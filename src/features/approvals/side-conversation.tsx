import type { ReactElement } from 'react';
import { useConversationStore } from '../../hooks/use-conversation.ts';
import { Chat } from '../chat/chat.tsx';
import { ChatTitle } from '../chat/chat-title.tsx';

export function SideConversation({ conversationId }: { conversationId: string }): ReactElement {
  const store = useConversationStore({ id: conversationId });
  return (
    <>
      <div className="flex h-12 shrink-0 items-center border-b px-4">
        <ChatTitle store={store} as="h2" />
      </div>
      <Chat key={store.path} store={store} isBesideQueue />
    </>
  );
}
