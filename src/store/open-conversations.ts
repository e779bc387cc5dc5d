import { ConversationStore, type ConversationStoreOptions } from './conversation-store.ts';
import type { Database } from './database.ts';
import { perDatabase } from './per-database.ts';

// A person is watching, so a lost last event is looked for sooner than the store's default.
const WATCHDOG_INTERVAL_MS = 5000;

export type ConversationTarget = Pick<ConversationStoreOptions, 'conversationPath' | 'createOptions'>;

interface Opened {
  store: ConversationStore;
  target: ConversationTarget;
  /** Undefined until a view has mounted with it. */
  views?: number;
}

/** The stores that views are using. One that is left mid-answer lives on, so that coming back shows the whole text. */
class OpenConversations {
  readonly #db: Database;
  #opened: Opened[] = [];

  constructor(db: Database) {
    this.#db = db;
    db.closed.addEventListener('abort', () => this.#closeAll(() => true));
  }

  open(target: ConversationTarget): ConversationStore {
    const isMatch = ({ store, target: other }: Opened): boolean =>
      target.conversationPath
        ? store.path === target.conversationPath
        : JSON.stringify(other) === JSON.stringify(target) && !store.getSnapshot().conversation;
    const known = this.#opened.find(isMatch);
    if (known) return known.store;
    const store = new ConversationStore({ ...target, database: this.#db, watchdogIntervalMs: WATCHDOG_INTERVAL_MS });
    this.#opened.push({ store, target });
    if (target.conversationPath) void store.loadMessages();
    return store;
  }

  /** Keeps the store until the returned function is called. */
  retain(store: ConversationStore): () => void {
    const opened = this.#opened.find((candidate) => candidate.store === store);
    if (!opened) return () => undefined;
    opened.views = (opened.views ?? 0) + 1;
    return () => {
      opened.views = (opened.views ?? 1) - 1;
      // Another view may take it over in the same commit.
      setTimeout(() => {
        const answering = this.#opened.findLast(({ store, views }) => views === 0 && store.getSnapshot().isStreaming);
        this.#closeAll((candidate) => candidate.views === 0 && candidate !== answering);
      });
    };
  }

  #closeAll(shouldClose: (opened: Opened) => boolean): void {
    for (const { store } of this.#opened.filter(shouldClose)) store.destroy();
    this.#opened = this.#opened.filter((opened) => !shouldClose(opened));
  }
}

export const openConversationsOf = perDatabase((db) => new OpenConversations(db));
