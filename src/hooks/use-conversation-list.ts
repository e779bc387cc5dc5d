import { useMemo, useSyncExternalStore } from 'react';
import { type ConversationListSnapshot, ConversationListStore } from '../store/conversation-list-store.ts';
import { useDatabase } from './use-database.ts';

export function useConversationActions(): ConversationListStore {
  const database = useDatabase();
  return useMemo(() => new ConversationListStore({ database, isPaged: true }), [database]);
}

export function useConversationList(): ConversationListSnapshot & { reload: () => Promise<void>; loadAll: () => void } {
  const store = useConversationActions();
  return {
    ...useSyncExternalStore(store.subscribe, store.getSnapshot),
    reload: () => store.load(),
    loadAll: () => store.loadAll(),
  };
}
