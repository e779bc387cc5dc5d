import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const AT_BOTTOM_PX = 8;

/** A row, and where it starts within its parent. */
interface Anchor {
  row: HTMLElement;
  offset: number;
}

/** A scroller holds the virtualiser, and then a positioned element with the plain rows. */
const partsOf = (scroller: HTMLElement): [HTMLElement, HTMLElement] =>
  [...scroller.children] as [HTMLElement, HTMLElement];

/** The plain row at the top of the view. Above the plain rows, the virtualiser keeps the reader's place. */
function anchorIn(plainRows: HTMLElement, scrollTop: number): Anchor | undefined {
  const rows = [...plainRows.children] as HTMLElement[];
  const row = rows.findLast(({ offsetTop }) => plainRows.offsetTop + offsetTop <= scrollTop);
  return row && { row, offset: row.offsetTop };
}

/** Keeps a scroller at its end as content grows, until the reader scrolls up; then it keeps their line in place. */
export function useFollowBottom(scroller: RefObject<HTMLElement | null>): { isFollowing: boolean; follow: () => void } {
  const [isFollowing, setFollowing] = useState(true);
  const last = useRef({ isFollowing: true, top: 0, virtualHeight: 0 });

  const pin = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    if (last.current.isFollowing) element.scrollTop = element.scrollHeight;
    last.current = { ...last.current, top: element.scrollTop, virtualHeight: partsOf(element)[0].offsetHeight };
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const [virtualRows, plainRows] = partsOf(element);
    let anchor: Anchor | undefined;
    // The browser's own anchoring would add to the virtualiser's, and move the view twice.
    const keepAnchor = (): void => {
      const moved = anchor?.row.isConnected ? anchor.row.offsetTop - anchor.offset : 0;
      if (moved) element.scrollTop += moved;
      anchor = last.current.isFollowing ? undefined : anchorIn(plainRows, element.scrollTop);
    };
    const onScroll = (): void => {
      const { scrollTop: top, scrollHeight: height, clientHeight } = element;
      // The virtualiser also scrolls, to make up for rows that it has measured; its height changes then.
      const virtualHeight = virtualRows.offsetHeight;
      const hasMovedUp = top < last.current.top && virtualHeight === last.current.virtualHeight;
      const isAtBottom = height - top - clientHeight < (hasMovedUp ? 1 : AT_BOTTOM_PX);
      const follows = isAtBottom || (last.current.isFollowing && !hasMovedUp);
      if (follows !== last.current.isFollowing) setFollowing(follows);
      last.current = { isFollowing: follows, top, virtualHeight };
      keepAnchor();
    };
    const resizes = new ResizeObserver(() => {
      keepAnchor();
      pin();
    });
    for (const target of [element, plainRows]) resizes.observe(target);
    // The virtualiser sets its height from inside its own ResizeObserver, too late for another in the same frame.
    const heights = new MutationObserver(pin);
    heights.observe(virtualRows, { attributeFilter: ['style'] });
    // Ahead of the virtualiser's listener, whose render would pin the view again before the move was seen.
    element.addEventListener('scroll', onScroll, { passive: true, capture: true });
    pin();
    return () => {
      resizes.disconnect();
      heights.disconnect();
      element.removeEventListener('scroll', onScroll, { capture: true });
    };
  }, [scroller, pin]);

  const follow = useCallback(() => {
    last.current.isFollowing = true;
    setFollowing(true);
    pin();
  }, [pin]);
  return { isFollowing, follow };
}
