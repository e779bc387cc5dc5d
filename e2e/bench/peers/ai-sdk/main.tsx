import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import { type KeyboardEvent, memo, type ReactElement } from 'react';
import { createRoot } from 'react-dom/client';
import { showList } from '../shell.ts';
import { List } from './list';

// Uncontrolled, so that typing renders nothing.
const Composer = memo(function Composer({ send }: { send: (message: { text: string }) => void }): ReactElement {
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    send({ text: event.currentTarget.value });
    event.currentTarget.value = '';
  }
  return <textarea aria-label="Message" onKeyDown={onKeyDown} />;
});

function Chat({ history }: { history: UIMessage[] }): ReactElement {
  const { messages, status, sendMessage } = useChat({ messages: history, transport, throttle: 50 });
  return (
    <div data-testid="chat" data-turn={status === 'ready' ? 'idle' : 'running'}>
      <List messages={messages} isStreaming={status === 'streaming'} />
      <Composer send={sendMessage} />
    </div>
  );
}

// The server has the history, so only the new message is sent, as the guide to persistence advises.
const transport = new DefaultChatTransport({
  prepareSendMessagesRequest: ({ messages }) => ({ body: { message: messages.at(-1) } }),
});

showList((container, history) => {
  const messages = history.map(({ id, role, text }): UIMessage => ({ id, role, parts: [{ type: 'text', text }] }));
  createRoot(container).render(<Chat history={messages} />);
});
