import type { UIMessage } from 'ai';
import { memo, type ReactElement, useRef } from 'react';
import { Streamdown } from 'streamdown';
import './style.css';

export interface ListProps {
  messages: UIMessage[];
  isStreaming: boolean;
}

const Message = memo(function Message({ message, isLive }: { message: UIMessage; isLive: boolean }): ReactElement {
  const text = message.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  // Static mode skips the work that only a stream needs. An answer that streamed keeps its mode, and so its DOM.
  const mode = useRef<'streaming' | 'static'>(isLive ? 'streaming' : 'static').current;
  return (
    <div data-testid="message">
      {message.role === 'user' ? (
        text
      ) : (
        <Streamdown mode={mode} isAnimating={isLive}>
          {text}
        </Streamdown>
      )}
    </div>
  );
});

export function renderMessage(message: UIMessage, { messages, isStreaming }: ListProps): ReactElement {
  return <Message key={message.id} message={message} isLive={isStreaming && message === messages.at(-1)} />;
}
