import { ArrowDown } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Virtualizer } from 'virtua';
import type { TimelineRow } from '../../domain/timeline.ts';
import { useConversation } from '../../hooks/use-conversation.ts';
import { Button } from '../../ui/button.tsx';
import { useFirstPaint } from '../../ui/first-paint.ts';
import { lazy } from '../../ui/lazy.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { COLUMN, Row, type RowContext } from './timeline-row.tsx';
import { useFollowBottom } from './use-follow-bottom.ts';
import { useRowSplit } from './use-row-split.ts';

const TurnFooter = lazy(async () => (await import('./turn-footer.tsx')).TurnFooter);

const LOAD_OLDER_WITHIN_PX = 800;

export function Timeline(context: RowContext): ReactElement {
  const { store } = context;
  const rows = useConversation(store, ({ timeline }) => timeline);
  const hasOlder = useConversation(store, (snapshot) => snapshot.hasOlder && !snapshot.loadError);
  const sendingId = useConversation(
    store,
    ({ unsent }) => unsent.findLast(({ state }) => state === 'sending' || state === 'waiting')?.clientId,
  );
  const hasPainted = useFirstPaint(true);
  const scroller = useRef<HTMLElement>(null);
  const { isFollowing, follow } = useFollowBottom(scroller);
  const { earlier, latest, changedAtStart } = useRowSplit(rows, isFollowing);
  const show = (row: TimelineRow): ReactElement => <Row key={row.key} row={row} {...context} />;
  const [isLoadingOlder, setLoadingOlder] = useState(false);

  const loadOlderIfNear = (): void => {
    const element = scroller.current;
    if (!element || !hasOlder || isLoadingOlder || element.scrollTop > LOAD_OLDER_WITHIN_PX) return;
    if (isFollowing && element.scrollHeight > element.clientHeight) return;
    setLoadingOlder(true);
    void store.loadOlder().then(() => setLoadingOlder(false));
  };
  // Also after each render, for a page too short to scroll.
  useEffect(loadOlderIfNear);
  useEffect(() => {
    if (sendingId) follow();
  }, [sendingId, follow]);
  useEffect(() => {
    if (isFollowing && rows.length > 0) store.trimHistory();
  }, [store, isFollowing, rows]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <ScrollRegion
        ref={scroller}
        label="Messages"
        data-testid="timeline"
        className="flex-1 scroll-pb-20 bg-surface contain-strict [overflow-anchor:none]"
      >
        <Virtualizer data={earlier} shift={changedAtStart} itemSize={120} onScroll={loadOlderIfNear}>
          {show}
        </Virtualizer>
        <div className="relative">
          {latest.map(show)}
          <div tabIndex={-1} className={`${COLUMN} min-h-12 space-y-2 pt-1.5 pb-3 outline-none`}>
            {hasPainted && <TurnFooter store={store} isBesideQueue={context.isBesideQueue} />}
          </div>
        </div>
      </ScrollRegion>
      {isLoadingOlder && (
        <p className="absolute top-2 left-1/2 -translate-x-1/2 animate-appear-late rounded-full border bg-surface px-3 py-1 text-muted text-xs">
          Loading earlier messages…
        </p>
      )}
      {!isFollowing && (
        <Button icon={ArrowDown} isSmall className="absolute right-4 bottom-3 shadow-md" onClick={follow}>
          Jump to latest
        </Button>
      )}
    </div>
  );
}
