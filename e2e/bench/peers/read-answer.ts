import { createParser } from 'eventsource-parser';

const BATCH_MS = 50;

/** Asks for the answer, and passes on what has arrived once per batch. */
export async function readAnswer(onText: (added: string) => void): Promise<void> {
  let pending = '';
  const flush = (): void => {
    if (pending) onText(pending);
    pending = '';
  };
  const parser = createParser({
    onEvent({ data }) {
      if (data !== '[DONE]') pending += JSON.parse(data).delta ?? '';
    },
  });
  const response = await fetch('/api/chat', { method: 'POST' });
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const decoder = new TextDecoder();
  const timer = setInterval(flush, BATCH_MS);
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    parser.feed(decoder.decode(read.value, { stream: true }));
  }
  clearInterval(timer);
  flush();
}
