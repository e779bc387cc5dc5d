/** A little over 20 text updates a second. */
const BATCH_MS = 48;

export interface StreamRequest {
  url: string;
  init: { method?: string; headers: [string, string][]; body?: string };
}

/** The status first, then batches of the body, then how it ended. */
export type StreamMessage = number | Uint8Array<ArrayBuffer> | 'ended' | 'failed';

async function relay({ url, init }: StreamRequest, port: MessagePort): Promise<void> {
  const post = (message: StreamMessage): void => port.postMessage(message);
  const connection = new AbortController();
  port.onmessage = () => connection.abort();
  const waiting: Uint8Array[] = [];
  let rest: ReturnType<typeof setTimeout> | undefined;
  const flush = (): void => {
    clearTimeout(rest);
    rest = undefined;
    if (waiting.length === 0) return;
    const batch = new Uint8Array(waiting.reduce((size, bytes) => size + bytes.length, 0));
    let offset = 0;
    for (const bytes of waiting.splice(0)) {
      batch.set(bytes, offset);
      offset += bytes.length;
    }
    post(batch);
    rest = setTimeout(flush, BATCH_MS);
  };
  let end: StreamMessage = 'ended';
  try {
    const response = await fetch(url, { ...init, signal: connection.signal });
    post(response.status);
    const reader = response.body?.getReader();
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
      waiting.push(read.value);
      // After a quiet spell the first bytes go on at once.
      if (rest === undefined) flush();
    }
  } catch {
    end = 'failed';
  }
  flush();
  post(end);
  port.close();
}

addEventListener('message', ({ data, ports: [port] }: MessageEvent<StreamRequest>) => port && relay(data, port));
