import type { ChatEvent } from '../domain/chat-event.ts';
import type { ConversationSubscription, StreamStatus } from '../raisin/event-stream.ts';
import type { Database } from './database.ts';
import { streamSlotsOf } from './stream-slots.ts';

interface Listener {
  onEvent(event: ChatEvent): void;
  onStatus(status: StreamStatus): void;
}

/** A conversation's event stream, open only while a turn is expected and a connection can be spared. */
export class TurnStream {
  readonly #db: Database;
  readonly #path: string;
  readonly #listener: Listener;
  #channel: string | undefined;
  #subscription: ConversationSubscription | undefined;
  #releaseSlot: (() => void) | undefined;
  #linger: ReturnType<typeof setTimeout> | undefined;

  constructor(db: Database, conversationPath: string, listener: Listener) {
    this.#db = db;
    this.#path = conversationPath;
    this.#listener = listener;
  }

  want(isWanted: boolean, channel?: string): void {
    if (!isWanted) {
      if (this.#releaseSlot) this.#linger ??= setTimeout(() => this.close(), this.#db.timings.streamLinger);
      return;
    }
    clearTimeout(this.#linger);
    this.#linger = undefined;
    this.#channel = channel;
    if (this.#releaseSlot) return;
    this.#releaseSlot = streamSlotsOf(this.#db).claim((isGranted) => this.#listen(isGranted));
    this.#listen(true);
  }

  async whenListening(): Promise<void> {
    await this.#subscription?.waitUntilConnected();
  }

  close(): void {
    clearTimeout(this.#linger);
    this.#listen(false);
    this.#releaseSlot?.();
    this.#linger = this.#releaseSlot = undefined;
  }

  #listen(isOn: boolean): void {
    const { onEvent, onStatus } = this.#listener;
    const wasOn = this.#subscription !== undefined;
    this.#subscription?.unsubscribe();
    const options = { channel: this.#channel, onStatus, signal: this.#db.closed };
    this.#subscription = isOn ? this.#db.conversations.subscribe(this.#path, onEvent, options) : undefined;
    if (wasOn && !isOn) onStatus('closed');
  }
}
