import {
  type AppendMessage,
  AssistantRuntimeProvider,
  ComposerPrimitive,
  type ThreadMessageLike,
  ThreadPrimitive,
  useExternalStoreRuntime,
} from '@assistant-ui/react';
import { type ReactElement, useCallback, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { readAnswer } from '../read-answer.ts';
import { type StoredMessage, showList } from '../shell.ts';
import { VirtualThread } from './virtual-thread.tsx';

function convertMessage({ id, role, text }: StoredMessage): ThreadMessageLike {
  return { id, role, content: [{ type: 'text', text }] };
}

// One element for good, so that a batch of text renders only what subscribes to it.
const THREAD = (
  <>
    <VirtualThread />
    <ComposerPrimitive.Root>
      <ComposerPrimitive.Input aria-label="Message" rows={2} />
    </ComposerPrimitive.Root>
  </>
);

function Chat({ history }: { history: StoredMessage[] }): ReactElement {
  const [messages, setMessages] = useState(history);
  const [isRunning, setRunning] = useState(false);

  const onNew = useCallback(async ({ content: [part] }: AppendMessage) => {
    const question: StoredMessage = { id: 'question', role: 'user', text: part?.type === 'text' ? part.text : '' };
    setMessages((earlier) => [...earlier, question, { id: 'answer', role: 'assistant', text: '' }]);
    setRunning(true);
    let text = '';
    await readAnswer((added) => {
      text += added;
      setMessages((earlier) => earlier.with(-1, { id: 'answer', role: 'assistant', text }));
    });
    setRunning(false);
  }, []);

  const runtime = useExternalStoreRuntime({ messages, isRunning, convertMessage, onNew });
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <ThreadPrimitive.Root data-testid="chat" data-turn={isRunning ? 'running' : 'idle'}>
        {THREAD}
      </ThreadPrimitive.Root>
    </AssistantRuntimeProvider>
  );
}

showList((container, history) => createRoot(container).render(<Chat history={history} />));
