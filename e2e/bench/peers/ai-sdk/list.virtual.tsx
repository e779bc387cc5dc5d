import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { type ListProps, renderMessage } from './message.tsx';

export function List(props: ListProps): ReactElement {
  const { messages } = props;
  const list = useRef<VirtualizerHandle>(null);
  useLayoutEffect(() => {
    list.current?.scrollToIndex(messages.length - 1, { align: 'end' });
  }, [messages]);
  return (
    <div data-testid="timeline" style={{ overflowAnchor: 'none' }}>
      <Virtualizer ref={list} data={messages}>
        {(message) => renderMessage(message, props)}
      </Virtualizer>
    </div>
  );
}
