import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const AT_BOTTOM_PX = 8;

/** Keeps a scroller at its end as content grows, until the reader scrolls up. */
export function useFollowBottom(scroller: RefObject<HTMLElement | null>): { isFollowing: boolean; follow: () => void } {
  const [isFollowing, setFollowing] = useState(true);
  const last = useRef({ isFollowing: true, top: 0, height: 0 });

  const pin = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    if (last.current.isFollowing) element.scrollTop = element.scrollHeight;
    last.current = { ...last.current, top: element.scrollTop, height: element.scrollHeight };
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const onScroll = (): void => {
      const { scrollTop: top, scrollHeight: height, clientHeight } = element;
      // The virtualiser also scrolls, to make up for rows that it has measured; the height changes then.
      const hasMovedUp = top < last.current.top && height === last.current.height;
      const isAtBottom = height - top - clientHeight < (hasMovedUp ? 1 : AT_BOTTOM_PX);
      const follows = isAtBottom || (last.current.isFollowing && !hasMovedUp);
      if (follows !== last.current.isFollowing) setFollowing(follows);
      last.current = { isFollowing: follows, top, height };
    };
    const resizes = new ResizeObserver(pin);
    for (const target of [element, element.lastElementChild ?? element]) resizes.observe(target);
    // The virtualiser sets its height from inside its own ResizeObserver, too late for another in the same frame.
    const heights = new MutationObserver(pin);
    heights.observe(element.firstElementChild ?? element, { attributeFilter: ['style'] });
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
