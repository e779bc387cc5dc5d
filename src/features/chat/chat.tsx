import { CircleAlert, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useRef } from 'react';
import { isTestConversation } from '../../domain/paths.ts';
import { type Conversation, useConversation, useMarkAsRead } from '../../hooks/use-conversation.ts';
import { Button, buttonClass } from '../../ui/button.tsx';
import { EmptyState, Loading } from '../../ui/empty-state.tsx';
import { useFirstPaint } from '../../ui/first-paint.ts';
import { lazy } from '../../ui/lazy.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Link } from '../../ui/router.tsx';
import { TWO_PANES, useMedia } from '../../ui/use-media.ts';
import { Composer, type ComposerHandle } from './composer.tsx';
import { Timeline } from './timeline.tsx';
import { COLUMN } from './timeline-row.tsx';
import { useSpokenReplies } from './use-spoken-replies.ts';

const Welcome = lazy(async () => (await import('./welcome.tsx')).Welcome, <div className="flex-1" />);

interface ChatProps {
  store: Conversation;
  /** Whom a conversation that does not exist yet will be with. */
  participant?: string;
  isBesideQueue?: boolean;
}

/** Give it the store's path as its React key. */
export function Chat({ store, participant, isBesideQueue = false }: ChatProps): ReactElement {
  const isStreaming = useConversation(store, (snapshot) => snapshot.isStreaming);
  const isLoading = useConversation(store, (snapshot) => snapshot.isLoading);
  const isMissing = useConversation(store, (snapshot) => snapshot.isMissing);
  const isEmpty = useConversation(store, ({ timeline, hasOlder }) => timeline.length === 0 && !hasOlder);
  const loadError = useConversation(store, (snapshot) => snapshot.loadError);
  const recipient = useConversation(store, ({ conversation }) => conversation?.recipientId) ?? participant;
  const composer = useRef<ComposerHandle>(null);
  const edit = useCallback((text: string) => composer.current?.insert(text), []);
  const hasKeyboard = useMedia(TWO_PANES);
  useFirstPaint(!isLoading);
  useMarkAsRead(store);
  useSpokenReplies(store);

  const retry = <Button onClick={store.loadMessages}>Try again</Button>;
  const body = (): ReactNode => {
    if (isLoading) return <Loading what="the conversation" />;
    if (!isEmpty) return <Timeline store={store} isBesideQueue={isBesideQueue} onEdit={edit} />;
    if (loadError)
      return (
        <EmptyState icon={CircleAlert} title="The conversation could not be loaded" action={retry}>
          {loadError}
        </EmptyState>
      );
    if (!isMissing) return <Welcome participant={recipient} onPrompt={(text) => store.sendMessage(text)} />;
    return (
      <EmptyState
        icon={SearchX}
        title="Conversation not found"
        action={
          <Link href="/chats" className={buttonClass()}>
            See your chats
          </Link>
        }
      >
        It may have been deleted, or it belongs to another account.
      </EmptyState>
    );
  };

  return (
    <div
      data-testid="chat"
      data-turn={isStreaming ? 'running' : 'idle'}
      className="flex min-h-0 min-w-0 flex-1 flex-col"
    >
      {loadError && !isEmpty && (
        <div className={`${COLUMN} pt-2`}>
          <Notice tone="bad" title="Some messages could not be loaded" actions={retry}>
            {loadError}
          </Notice>
        </div>
      )}
      {body()}
      {!isMissing && (
        <Composer
          ref={composer}
          store={store}
          newDraftKey={participant && `${isTestConversation(store.path) ? 'test' : 'new'} ${participant}`}
          takesFocus={hasKeyboard && !isBesideQueue}
        />
      )}
    </div>
  );
}
