import { keepPreviousData, QueryObserver, type QueryObserverResult } from '@tanstack/react-query';
import type { ConversationListItem } from '../domain/conversation.ts';
import type { NewConversation } from '../raisin/outgoing.ts';
import { RECENT_CONVERSATIONS } from './conversation-cache.ts';
import { ConversationStore } from './conversation-store.ts';
import type { Database } from './database.ts';

export interface ConversationListSnapshot {
  conversations: readonly ConversationListItem[];
  totalUnreadCount: number;
  isLoading: boolean;
  error: string | null;
  /** There may be older conversations than these. */
  hasMore: boolean;
}

export interface ConversationListStoreOptions {
  database: Database;
  type?: ConversationListItem['type'];
  /** Accepted as documented. The list is always live, because the database keeps the cache behind it current. */
  realtime?: boolean;
  /** Starts with the recent conversations only, until `loadAll`. */
  isPaged?: boolean;
}

/** The inbox: a view of the query cache with plain subscribe and getSnapshot. It loads with its first subscriber. */
export class ConversationListStore {
  readonly #db: Database;
  readonly #type: ConversationListStoreOptions['type'];
  readonly #observer: QueryObserver<ConversationListItem[]>;
  readonly #stores = new Map<string, ConversationStore>();
  #isPaged: boolean;
  #last: { result: QueryObserverResult<ConversationListItem[]>; snapshot: ConversationListSnapshot } | undefined;

  constructor({ database, type, isPaged = false }: ConversationListStoreOptions) {
    this.#db = database;
    this.#type = type;
    this.#observer = new QueryObserver(
      database.queries,
      database.list.listQuery(isPaged ? RECENT_CONVERSATIONS : undefined),
    );
    this.#isPaged = isPaged;
  }

  readonly subscribe = (listener: (snapshot: ConversationListSnapshot) => void): (() => void) =>
    this.#observer.subscribe(() => listener(this.getSnapshot()));

  readonly getSnapshot = (): ConversationListSnapshot => {
    const result = this.#observer.getCurrentResult();
    if (this.#last?.result === result) return this.#last.snapshot;
    const conversations = (result.data ?? []).filter(({ type }) => !this.#type || type === this.#type);
    const totalUnreadCount = conversations.reduce((total, { unreadCount }) => total + unreadCount, 0);
    const snapshot = {
      conversations,
      totalUnreadCount,
      isLoading: result.isPending,
      error: result.error?.message ?? null,
      hasMore: (this.#isPaged || result.isPlaceholderData) && (result.data?.length ?? 0) >= RECENT_CONVERSATIONS,
    };
    this.#last = { result, snapshot };
    return snapshot;
  };

  async load(): Promise<void> {
    await this.#observer.refetch();
  }

  loadAll(): void {
    if (!this.#isPaged || !this.getSnapshot().hasMore) return;
    this.#isPaged = false;
    this.#observer.setOptions({ ...this.#db.list.listQuery(), placeholderData: keepPreviousData });
  }

  async createConversation(options: NewConversation): Promise<ConversationListItem> {
    const conversation = await this.#db.conversations.create(options);
    this.#db.list.apply(conversation.conversationPath, conversation);
    this.#show();
    return conversation;
  }

  async renameConversation(conversationPath: string, title: string): Promise<void> {
    await this.#db.list.rename(conversationPath, title);
    this.#show();
  }

  async markAsRead(conversationPath: string): Promise<void> {
    await this.#db.list.markAsRead(conversationPath);
    this.#show();
  }

  async deleteConversation(conversationPath: string): Promise<void> {
    await this.#db.conversations.delete(conversationPath);
    this.#db.sync.forgetConversation(conversationPath);
    this.#stores.get(conversationPath)?.destroy();
    this.#stores.delete(conversationPath);
    this.#show();
  }

  getConversationStore(conversationPath: string): ConversationStore {
    const store = this.#stores.get(conversationPath) ?? new ConversationStore({ database: this.#db, conversationPath });
    this.#stores.set(conversationPath, store);
    return store;
  }

  destroy(): void {
    this.#observer.destroy();
    for (const store of this.#stores.values()) store.destroy();
    this.#stores.clear();
  }

  /** An observer with no subscriber does not follow the cache by itself. */
  #show(): void {
    this.#db.list.flush();
    this.#observer.updateResult();
  }
}
