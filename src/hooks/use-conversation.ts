import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { ConversationStoreSnapshot } from '../store/conversation-snapshot.ts';
import type { ConversationStore } from '../store/conversation-store.ts';
import type { Database } from '../store/database.ts';
import { OpenConversations } from '../store/open-conversations.ts';
import { stopAgent } from '../store/stop-agent.ts';
import { useDatabase } from './use-database.ts';

export type Conversation = ConversationStore;

/** An existing conversation's id, or whom to start one with. */
export type ConversationAddress = { id: string } | { participant: string; isTest?: boolean };

// Kept here rather than on the database, so that the queue's first paint loads no chat code.
const registries = new WeakMap<Database, OpenConversations>();

export function useConversationStore(address: ConversationAddress): Conversation {
  const db = useDatabase();
  const registry = registries.get(db) ?? new OpenConversations(db);
  registries.set(db, registry);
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

/** Asks the server to stop the agent. It throws when the request was refused. */
export function useStopAgent(store: Conversation): (() => Promise<void>) | undefined {
  const db = useDatabase();
  const canStop = useConversation(store, ({ conversation }) => conversation?.hasAgentRun);
  return canStop ? () => stopAgent(db, store) : undefined;
}
