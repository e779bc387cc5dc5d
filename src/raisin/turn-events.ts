import { type ChatEvent, turnEndReason } from '../domain/chat-event.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { sleep } from './delays.ts';
import type { ConversationSubscription } from './event-stream.ts';

interface TurnOptions {
  subscribe: (onEvent: (event: ChatEvent) => void) => ConversationSubscription;
  /** Starts the turn. It gets the subscription, to wait for it first. */
  start: (subscription: ConversationSubscription) => Promise<void>;
  serverNow: () => Instant;
  inactivityTimeoutMs: number;
  signal?: AbortSignal;
}

// The longest delay that a timer accepts.
const NEVER_MS = 2 ** 31 - 1;

/** The events of one turn. It always ends with the event that ends the turn, made up if the stream went quiet. */
export async function* turnEvents(options: TurnOptions): AsyncGenerator<ChatEvent> {
  const queue: ChatEvent[] = [];
  let arrival = new AbortController();
  const wake = (): void => arrival.abort();
  const subscription = options.subscribe((event) => {
    queue.push(event);
    wake();
  });
  options.signal?.addEventListener('abort', wake);
  try {
    await options.start(subscription);
    while (!options.signal?.aborted) {
      if (queue.length === 0) {
        arrival = new AbortController();
        await sleep(options.inactivityTimeoutMs || NEVER_MS, arrival.signal);
        if (options.signal?.aborted) return;
      }
      const at = options.serverNow();
      const event = queue.shift() ?? { type: 'waiting', reason: 'inactivity_timeout', at, timestamp: toTimestamp(at) };
      yield event;
      if (turnEndReason(event) !== undefined) return;
    }
  } finally {
    options.signal?.removeEventListener('abort', wake);
    subscription.unsubscribe();
  }
}
