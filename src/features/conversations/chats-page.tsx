import { type ReactElement, useEffect } from 'react';
import { agentPath } from '../../domain/paths.ts';
import { type ConversationAddress, useConversation, useConversationStore } from '../../hooks/use-conversation.ts';
import { lazy } from '../../ui/lazy.tsx';
import { navigate, useRoute } from '../../ui/router.tsx';
import { Chat } from '../chat/chat.tsx';
import { ChatTitle } from '../chat/chat-title.tsx';
import { BackToChats } from './back-to-chats.tsx';
import { ConversationList } from './conversation-list.tsx';
import { ConversationMenu } from './conversation-menu.tsx';

const StartChat = lazy(async () => (await import('./start-chat.tsx')).StartChat);

function addressOf(kind: string | undefined, name: string | undefined): ConversationAddress | undefined {
  if (!name || kind === 'chats') return undefined;
  return kind === 'chat' ? { id: name } : { participant: kind === 'new' ? agentPath(name) : name };
}

function OpenChat({ address }: { address: ConversationAddress }): ReactElement {
  const store = useConversationStore(address);
  const conversation = useConversation(store, (snapshot) => snapshot.conversation);
  const participant = 'participant' in address ? address.participant : undefined;
  const createdId = participant && conversation?.id;
  useEffect(() => {
    if (createdId) navigate(`/chat/${createdId}`, { replace: true });
  }, [createdId]);
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-1 border-b px-2 md:pl-4">
        <BackToChats />
        <ChatTitle store={store} participant={participant} as="h2" />
        {conversation && <ConversationMenu key={store.path} conversation={conversation} />}
      </div>
      <Chat key={store.path} store={store} participant={participant} />
    </div>
  );
}

/** Serves `/chats`, `/chat/<id>`, `/new`, `/new/<agent>` and `/message/<user id>`. */
export function ChatsPage(): ReactElement {
  const [kind, name] = useRoute();
  const address = addressOf(kind, name);
  const isList = kind === 'chats';
  return (
    <>
      <section
        aria-label="Conversations"
        className={`flex w-full shrink-0 flex-col contain-strict md:w-80 md:border-r xl:w-88 ${isList ? '' : 'max-md:hidden'}`}
      >
        <h1 className="sr-only">Chats</h1>
        <ConversationList selectedId={kind === 'chat' ? name : undefined} />
      </section>
      {address ? (
        <OpenChat address={address} />
      ) : (
        <div className={`flex min-w-0 flex-1 ${isList ? 'max-md:hidden' : ''}`}>
          <StartChat />
        </div>
      )}
    </>
  );
}
