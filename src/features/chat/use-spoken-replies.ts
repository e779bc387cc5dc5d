import { useEffect } from 'react';
import { type ChatMessage, isCard } from '../../domain/message.ts';
import { isTestConversation } from '../../domain/paths.ts';
import { useAuth } from '../../hooks/use-auth.ts';
import type { Conversation } from '../../hooks/use-conversation.ts';
import { announce } from '../../ui/announcer.tsx';

const SPOKEN_LENGTH = 600;

function speak(message: ChatMessage, userId: string | undefined): void {
  // Other plans are announced by the queue.
  if (isCard(message) && isTestConversation(message.conversationPath)) announce(`New plan: ${message.card.title}`);
  if (message.kind !== 'text' || message.senderId === userId) return;
  const rest = message.content.length > SPOKEN_LENGTH ? '… The rest is in the conversation.' : '';
  announce(`Reply: ${message.content.slice(0, SPOKEN_LENGTH)}${rest}`);
}

/** A screen reader hears each reply once, when it is stored, and nothing of the stream. */
export function useSpokenReplies(store: Conversation): void {
  const userId = useAuth().user?.id;
  useEffect(() => {
    let before = store.getSnapshot();
    return store.subscribe((snapshot) => {
      const { messages, isLoading } = before;
      before = snapshot;
      if (isLoading || snapshot.messages === messages) return;
      const newestKnown = messages.reduce((newest, { storedAt }) => Math.max(newest, storedAt), 0);
      for (const message of snapshot.messages) if (message.storedAt > newestKnown) speak(message, userId);
    });
  }, [store, userId]);
}
