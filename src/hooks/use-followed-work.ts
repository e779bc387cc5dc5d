import { useEffect, useState } from 'react';
import type { ConversationWork } from '../domain/work.ts';
import { useConnection, useWork } from './use-approvals.ts';
import { useDatabase } from './use-database.ts';

/** The work of the conversation behind a queue URL, whose item may have left the queue long ago. */
export function useFollowedWork(
  conversationId: string,
  itemId: string,
): { work: ConversationWork; isLoading: boolean } {
  const db = useDatabase();
  const path = db.conversations.pathOf(conversationId);
  const work = useWork(path);
  const { hasLoaded } = useConnection();
  const [searchedFor, setSearchedFor] = useState<string>();
  const isKnown = work.failure?.key === itemId || work.plans.some((plan) => plan.key === itemId);

  useEffect(() => db.plans.pin(path), [db, path]);
  useEffect(() => {
    if (isKnown || !hasLoaded) return;
    const search = async (): Promise<void> => {
      const cards = await db.conversations.inbox.cardsSince(new Map([[path, 0]]));
      const card = cards.find(({ id }) => id === itemId);
      if (card)
        db.sync.publish({ messages: [...cards, ...(await db.conversations.getMessagesSince(path, card.writtenAt))] });
    };
    void search()
      .catch(() => undefined)
      .then(() => setSearchedFor(itemId));
  }, [db, path, itemId, isKnown, hasLoaded]);
  return { work, isLoading: !isKnown && searchedFor !== itemId };
}
