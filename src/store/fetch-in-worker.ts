import type { StreamMessage, StreamRequest } from './stream-worker.ts';
// Inline, because a worker made from a blob is bound by the page's Content Security Policy, and one from a file is not.
import StreamWorker from './stream-worker.ts?worker&inline';

let worker: Worker | undefined;

/**
 * A `fetch` for event streams, whose body arrives in batches. The browser wakes the fetching thread for every
 * network chunk, read or not, so only another thread can spare the page a task for each token.
 */
export function fetchInWorker(url: string, { method, headers, body, signal }: RequestInit): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const { port1: port, port2: workerPort } = new MessageChannel();
    const request: StreamRequest = {
      url,
      init: { method, headers: [...new Headers(headers)], body: body?.toString() },
    };
    worker ??= new StreamWorker();
    worker.postMessage(request, [workerPort]);

    const stream = new ReadableStream<Uint8Array>({
      start(controller) {
        const release = (): void => {
          signal?.removeEventListener('abort', fail);
          port.onmessage = null;
          port.postMessage('abort');
          port.close();
        };
        const fail = (): void => {
          const error = new TypeError('The event stream was cut off.');
          reject(error);
          controller.error(error);
          release();
        };
        signal?.addEventListener('abort', fail);
        port.onmessage = ({ data }: MessageEvent<StreamMessage>) => {
          if (typeof data === 'number') resolve(new Response(stream, { status: data }));
          else if (typeof data === 'object') controller.enqueue(data);
          else if (data === 'failed') fail();
          else {
            controller.close();
            release();
          }
        };
      },
    });
  });
}
