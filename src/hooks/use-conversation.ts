import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { ConversationStoreSnapshot } from '../store/conversation-snapshot.ts';
import type { ConversationStore } from '../store/conversation-store.ts';
import { openConversationsOf } from '../store/open-conversations.ts';
import { useDatabase } from './use-database.ts';

const PREOPEN_MS = 1000;

export type Conversation = ConversationStore;

/** An existing conversation's id, or whom to start one with. */
export type ConversationAddress = { id: string } | { participant: string; isTest?: boolean };

export function useConversationStore(address: ConversationAddress): Conversation {
  const db = useDatabase();
  const registry = openConversationsOf(db);
  const { id, participant = '', isTest } = { id: undefined, participant: undefined, isTest: undefined, ...address };
  const store = useMemo(
    () =>
      registry.open(
        id ? { conversationPath: db.conversations.pathOf(id) } : { createOptions: { participant, isTest } },
      ),
    [db, registry, id, participant, isTest],
  );
  useEffect(() => registry.retain(store), [registry, store]);
  return store;
}

/** Starts reading a conversation that is about to be opened, so that the request overlaps the page's rendering. */
export function usePreopen(id: string): () => void {
  const db = useDatabase();
  return () => {
    const registry = openConversationsOf(db);
    setTimeout(registry.retain(registry.open({ conversationPath: db.conversations.pathOf(id) })), PREOPEN_MS);
  };
}

/** Renders again only when the selected value changes, so select a part of the snapshot rather than build one. */
export function useConversation<Value>(
  store: Conversation,
  select: (snapshot: ConversationStoreSnapshot) => Value,
): Value {
  return useSyncExternalStore(store.subscribe, () => select(store.getSnapshot()));
}

/** Marks the conversation read while it is on screen. */
export function useMarkAsRead(store: Conversation): void {
  const db = useDatabase();
  const unread = useConversation(store, ({ conversation }) => (conversation?.unreadCount ? conversation : undefined));
  useEffect(() => {
    if (!unread) return;
    const markIfVisible = (): void => {
      if (document.hidden) return;
      // If it fails the conversation just stays unread.
      db.list.markAsRead(unread.conversationPath).catch(() => undefined);
    };
    // A delivery is many separate writes, and each rewrites the node; ours waits until they are over.
    const timer = setTimeout(markIfVisible, db.timings.retry);
    document.addEventListener('visibilitychange', markIfVisible);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', markIfVisible);
    };
  }, [db, unread]);
}
