import { MessagePrimitive, ThreadPrimitive, unstable_useThreadMessageIds } from '@assistant-ui/react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, useCallback, useLayoutEffect, useRef } from 'react';
import { Text } from './text';

const PARTS = { Text };

const MESSAGES = {
  UserMessage: () => (
    <MessagePrimitive.Root data-testid="message">
      <MessagePrimitive.Parts />
    </MessagePrimitive.Root>
  ),
  AssistantMessage: () => (
    <MessagePrimitive.Root data-testid="message">
      <MessagePrimitive.Parts components={PARTS} />
    </MessagePrimitive.Root>
  ),
};

/** As the guide "Thread Virtualization" has it: rows by id between padding, and a scroller that follows on resize. */
export function VirtualThread(): ReactElement {
  const ids = unstable_useThreadMessageIds();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: ids.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => ids[index] as string, [ids]),
    estimateSize: () => 140,
    // Starting at the end spares it from rendering the first messages.
    initialOffset: ids.length * 140,
    overscan: 4,
  });

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => element.scrollTo(0, element.scrollHeight));
    observer.observe(element.firstElementChild as Element, { box: 'border-box' });
    return () => observer.disconnect();
  }, []);

  const rows = virtualizer.getVirtualItems();
  const paddingBottom = virtualizer.getTotalSize() - (rows.at(-1)?.end ?? 0);
  return (
    <div data-testid="timeline" ref={scroller}>
      <div style={{ paddingTop: rows[0]?.start, paddingBottom }}>
        {rows.map(({ key, index }) => (
          <div key={key} data-index={index} ref={virtualizer.measureElement}>
            <ThreadPrimitive.Unstable_MessageById messageId={key as string} components={MESSAGES} />
          </div>
        ))}
      </div>
    </div>
  );
}
