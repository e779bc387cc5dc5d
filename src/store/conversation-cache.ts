import { byRecency, type ConversationListItem } from '../domain/conversation.ts';
import type { Database } from './database.ts';
import type { Query } from './queries.ts';

const ROOT_KEY = 'conversations';
const LIST_KEY = [ROOT_KEY, 'list'];
/** How many conversations a list holds until all are asked for. */
export const RECENT_CONVERSATIONS = 100;
// One delivery updates its conversation about ten times.
const COALESCE_MS = 30;

/** Null stands for a conversation that is gone. */
type Changes = Map<string, ConversationListItem | null>;

function withChanges(list: readonly ConversationListItem[], changes: Changes): ConversationListItem[] {
  const kept = list.filter(({ conversationPath }) => !changes.has(conversationPath));
  return [...[...changes.values()].filter((item) => item !== null), ...kept].sort(byRecency);
}

/** The conversation nodes in the query cache, and the live changes to them. */
export class ConversationCache {
  readonly #db: Database;
  readonly #unflushed: Changes = new Map();
  /** Changes that arrived during a fetch are newer than its reply. */
  readonly #duringFetches = new Set<Changes>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  listQuery(limit?: number): Query<ConversationListItem[]> {
    const queryFn = (): Promise<ConversationListItem[]> =>
      this.#fetch(() => this.#db.conversations.list({ limit }), withChanges);
    return { queryKey: [...LIST_KEY, limit ?? 'all'], queryFn, structuralSharing: false };
  }

  itemQuery(path: string): Query<ConversationListItem | null> {
    const queryFn = (): Promise<ConversationListItem | null> =>
      this.#fetch(
        () => this.#db.conversations.open(path),
        (item, changes) => (changes.has(path) ? (changes.get(path) ?? null) : item),
      );
    const listed = (): ConversationListItem | undefined =>
      this.#freshLists()
        .flatMap((list) => list ?? [])
        .find((item) => item.conversationPath === path);
    return { queryKey: [ROOT_KEY, path], queryFn, initialData: listed, gcTime: 0 };
  }

  apply(path: string, item: ConversationListItem | null): void {
    for (const changes of [this.#unflushed, ...this.#duringFetches]) changes.set(path, item);
    this.#timer ??= setTimeout(() => this.flush(), COALESCE_MS);
  }

  async rename(path: string, title: string): Promise<void> {
    await this.#db.conversations.rename(path, title);
    await this.#reread(path);
  }

  async markAsRead(path: string): Promise<void> {
    await this.#db.conversations.markAsRead(path);
    await this.#reread(path);
  }

  /** The WebSocket may be down, so a write of ours is read back. */
  async #reread(path: string): Promise<void> {
    this.apply(path, await this.#db.queries.fetchQuery({ ...this.itemQuery(path), staleTime: 0 }));
    this.flush();
  }

  invalidate(): void {
    void this.#db.queries.invalidateQueries({ queryKey: [ROOT_KEY] }, { cancelRefetch: false });
  }

  flush(): void {
    const { queries } = this.#db;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const { queryKey, state } of queries.getQueryCache().findAll({ queryKey: LIST_KEY })) {
      queries.setQueryData<ConversationListItem[]>(queryKey, (list) => list && withChanges(list, this.#unflushed));
      // Setting data marks it fresh, though it may still lack what was missed while disconnected.
      if (state.isInvalidated) void queries.invalidateQueries({ queryKey, refetchType: 'none' });
    }
    for (const [path, item] of this.#unflushed) {
      if (queries.getQueryState([ROOT_KEY, path])) queries.setQueryData([ROOT_KEY, path], item);
    }
    this.#unflushed.clear();
  }

  #freshLists(): (ConversationListItem[] | undefined)[] {
    return this.#db.queries
      .getQueriesData<ConversationListItem[]>({ queryKey: LIST_KEY, stale: false })
      .map(([, list]) => list);
  }

  async #fetch<Data>(read: () => Promise<Data>, merge: (data: Data, changes: Changes) => Data): Promise<Data> {
    const changes: Changes = new Map();
    this.#duringFetches.add(changes);
    try {
      return merge(await read(), changes);
    } finally {
      this.#duringFetches.delete(changes);
    }
  }
}
