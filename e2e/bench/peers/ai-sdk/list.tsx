import type { ReactElement } from 'react';
import { useStickToBottom } from 'use-stick-to-bottom';
import { type ListProps, renderMessage } from './message.tsx';

export function List(props: ListProps): ReactElement {
  const { scrollRef, contentRef } = useStickToBottom({ initial: 'instant', resize: 'instant' });
  return (
    <div data-testid="timeline" ref={scrollRef}>
      <div ref={contentRef}>{props.messages.map((message) => renderMessage(message, props))}</div>
    </div>
  );
}
