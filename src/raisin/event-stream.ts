import { createParser } from 'eventsource-parser';
import type { ChatEvent } from '../domain/chat-event.ts';
import type { Instant } from '../domain/time.ts';
import { retryDelay, sleep } from './delays.ts';
import { isError } from './errors.ts';
import { parseEvent } from './parse-event.ts';
import { type Sql, whoIs } from './sql.ts';
import type { Timings } from './timings.ts';

/** `closed` is the server's routine close after `done`; `lost` is any other end. Events may be missed after either. */
export type StreamStatus = 'open' | 'closed' | 'lost';

export interface StreamOptions {
  sql: Sql;
  timings: Timings;
  serverNow: () => Instant;
  target: { channel: string; path: string };
  onEvent: (event: ChatEvent) => void;
  onStatus?: (status: StreamStatus) => void;
  signal?: AbortSignal;
}

export interface ConversationSubscription {
  unsubscribe(): void;
  /** Resolves once the server is listening for us, or the subscription has ended. */
  waitUntilConnected(): Promise<void>;
}

/** Gives true when the last event was a `done`. */
async function pump(
  response: Response,
  options: StreamOptions,
  onBytes: () => void,
  signal: AbortSignal,
): Promise<boolean> {
  let lastType: string | undefined;
  const parser = createParser({
    onEvent({ data }) {
      const event = parseEvent(data, options.serverNow);
      if (event.type !== 'log') lastType = event.type;
      if (!signal.aborted) options.onEvent(event);
    },
  });
  const decoder = new TextDecoder();
  const reader = response.body?.getReader();
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    onBytes();
    parser.feed(decoder.decode(read.value, { stream: true }));
  }
  return lastType === 'done';
}

/** One connection. Gives true when it ended as it should, after a `done`. */
async function listen(options: StreamOptions, onOpen: () => void, stopped: AbortSignal): Promise<boolean> {
  const { http, credentials } = options.sql;
  const connection = new AbortController();
  const abort = (): void => connection.abort();
  stopped.addEventListener('abort', abort);
  let silence = setTimeout(abort, options.timings.streamSilence);
  const onBytes = (): void => {
    clearTimeout(silence);
    silence = setTimeout(abort, options.timings.streamSilence);
  };
  try {
    const token = await credentials.token();
    const request = { body: options.target, token, signal: connection.signal };
    const response = await http
      .open(`/api/conversations/${http.endpoint.repository}/events`, request)
      .catch(async (error) => {
        if (isError(error, 'denied') && !(await whoIs(http, token))) await credentials.renew(token);
        throw error;
      });
    onOpen();
    return await pump(response, options, onBytes, stopped);
  } catch {
    return false;
  } finally {
    clearTimeout(silence);
    stopped.removeEventListener('abort', abort);
    abort();
  }
}

/** Listens to a conversation's events until unsubscribed, reconnecting with a fresh token each time. */
export function openEventStream(options: StreamOptions): ConversationSubscription {
  const controller = new AbortController();
  const stopped = options.signal ? AbortSignal.any([controller.signal, options.signal]) : controller.signal;
  let isOpen = false;
  const waiters: (() => void)[] = [];
  const setOpen = (status: StreamStatus): void => {
    isOpen = status === 'open';
    if (isOpen || stopped.aborted) for (const resolve of waiters.splice(0)) resolve();
    if (!stopped.aborted) options.onStatus?.(status);
  };
  const run = async (): Promise<void> => {
    let failures = 0;
    const onOpen = (): void => {
      failures = 0;
      setOpen('open');
    };
    while (!stopped.aborted) {
      const endedWell = await listen(options, onOpen, stopped);
      setOpen(endedWell ? 'closed' : 'lost');
      if (!endedWell) await sleep(retryDelay(options.timings.retry, ++failures), stopped);
    }
    setOpen('closed');
  };
  void run();
  return {
    unsubscribe: () => controller.abort(),
    waitUntilConnected: () => new Promise((resolve) => (isOpen || stopped.aborted ? resolve() : waiters.push(resolve))),
  };
}
