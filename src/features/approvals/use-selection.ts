import { useEffect, useLayoutEffect, useRef } from 'react';
import { needsPerson, type QueueItem } from '../../domain/queue.ts';
import { navigate, useRoute } from '../../ui/router.tsx';
import { isTyping } from '../../ui/typing.ts';
import { TWO_PANES, useMedia } from '../../ui/use-media.ts';
import { itemRoute } from './item-route.ts';

export interface Selection {
  selected: { conversationId: string; itemId: string } | undefined;
  /** The row that stands for it, which for an interrupted plan is its failure. */
  rowId: string | undefined;
  step(direction: 1 | -1): void;
  /** Leaves an item that has been dealt with for the next that needs a person, unless the operator has moved or is typing. */
  moveOn(): void;
}

/** The selection is the URL. Nothing that arrives changes it, except that an empty pane takes the first item. */
export function useSelection(items: readonly QueueItem[], hasPainted: boolean): Selection {
  const [, conversationId, itemId] = useRoute();
  const params = conversationId && itemId ? { conversationId, itemId } : undefined;
  const hasPane = useMedia(TWO_PANES);
  const select = (item: QueueItem | undefined): void => item && navigate(itemRoute(item), { replace: true });

  const index = items.findIndex(
    (item) => item.id === itemId || (item.kind === 'failed' && item.failure.planKey === itemId),
  );
  // Where the selected item was, once it has left the list.
  const lastIndex = useRef(0);
  const latest = useRef<{ items: readonly QueueItem[]; itemId?: string }>({ items });
  useLayoutEffect(() => {
    if (index >= 0) lastIndex.current = index;
    latest.current = { items, itemId };
    return () => {
      latest.current = { items: [] };
    };
  });
  useEffect(() => {
    if (!params && hasPane && hasPainted) select(items[0]);
  });

  return {
    selected: params,
    rowId: items[index]?.id,
    step(direction) {
      const from = index >= 0 ? index : params ? lastIndex.current - Math.max(direction, 0) : -1;
      select(items[Math.min(Math.max(from + direction, 0), items.length - 1)]);
    },
    // It runs after a round trip, so it goes by the order that the operator saw and by what is still waiting now.
    moveOn() {
      if (latest.current.itemId !== itemId || isTyping()) return;
      const isWaiting = (item: QueueItem): boolean => needsPerson(item) && !(item.kind === 'approve' && item.plan.note);
      const waiting = new Map(latest.current.items.filter(isWaiting).map((item) => [item.id, item]));
      waiting.delete(items[index]?.id ?? itemId ?? '');
      const next = [...items.slice(index + 1), ...waiting.values()].find((item) => waiting.has(item.id));
      select(next);
    },
  };
}
