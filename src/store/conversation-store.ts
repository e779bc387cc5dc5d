import { QueryObserver } from '@tanstack/react-query';
import { createStore, type StoreApi } from 'zustand/vanilla';
import type { ChatEvent } from '../domain/chat-event.ts';
import { type ConversationListItem, titleFrom } from '../domain/conversation.ts';
import type { LiveTurn } from '../domain/live-turn.ts';
import { isOnItsWay } from '../domain/message.ts';
import type { PlanAction } from '../domain/note.ts';
import { agentNameOf, conversationId, isTestConversation } from '../domain/paths.ts';
import { isError, messageOf } from '../raisin/errors.ts';
import { recipientIdOf } from '../raisin/outgoing.ts';
import { coalesce } from './coalesce.ts';
import { type ConversationStoreSnapshot, createSnapshotBuilder } from './conversation-snapshot.ts';
import type { Database } from './database.ts';
import { History } from './history.ts';
import { newLetter } from './letter.ts';
import { outboxOf } from './outbox.ts';
import { TurnFollower } from './turn-follower.ts';
import { startTask } from './work-actions.ts';

export interface ConversationStoreOptions {
  database: Database;
  /** Resume an existing conversation. */
  conversationPath?: string;
  /** Create one with the first message. A test conversation stays out of the queue and the decision log. */
  createOptions?: { participant: string; input?: Record<string, unknown>; isTest?: boolean };
  onEvent?: (event: ChatEvent) => void;
  /** After this long without a sign of life the store re-reads and stops streaming. Default 120000; 0 turns it off. */
  streamingTimeoutMs?: number;
  /** How often a silent turn's health is checked. Default 30000; 0 turns it off. */
  watchdogIntervalMs?: number;
}

/** A first message that never got out already has a conversation path, and belongs in the new chat with that recipient. */
function pathForNewChat(
  db: Database,
  { participant, isTest = false }: NonNullable<ConversationStoreOptions['createOptions']>,
): string {
  const unsent = outboxOf(db)
    .unsent.all()
    .find(
      (entry) => entry.create?.participant === participant && isTestConversation(entry.conversationPath) === isTest,
    );
  return unsent?.conversationPath ?? db.conversations.pathOf(conversationId(db.newId(), isTest));
}

/** One conversation: its loaded history and its live turn, as an immutable snapshot that any framework can bind. */
export class ConversationStore {
  /** Where the conversation is, or will be once its first message is sent. */
  readonly path: string;
  readonly #db: Database;
  readonly #options: ConversationStoreOptions;
  readonly #state: StoreApi<ConversationStoreSnapshot>;
  readonly #node: QueryObserver<ConversationListItem | null>;
  readonly #history: History;
  readonly #turn: TurnFollower;
  readonly #build: ReturnType<typeof createSnapshotBuilder>;
  readonly #cleanUps: (() => void)[];
  /** Cleared by every change. Subscribers hear once for a whole burst of them. */
  #snapshot: ConversationStoreSnapshot | undefined;
  #isPublishing = false;
  #isLoading = false;
  #loadError: unknown;

  constructor(options: ConversationStoreOptions) {
    const {
      database: db,
      conversationPath,
      createOptions,
      streamingTimeoutMs = db.timings.quiet,
      watchdogIntervalMs = 30_000,
    } = options;
    const path = conversationPath ?? (createOptions && pathForNewChat(db, createOptions));
    if (!path) throw new Error('A ConversationStore needs either conversationPath or createOptions.');
    this.path = path;
    this.#db = db;
    this.#options = options;
    this.#build = createSnapshotBuilder(path, conversationPath !== undefined);
    this.#history = new History(db, path, async () =>
      agentNameOf(this.#recipient() ?? (await this.#readNode())?.recipientId),
    );
    this.#history.isLoaded = !conversationPath;
    this.#node = new QueryObserver(db.queries, {
      ...db.list.itemQuery(path),
      ...(!conversationPath && { initialData: null }),
    });
    const changed = (): void => this.#changed();
    const editLive = (edit: (live: LiveTurn) => LiveTurn): void => {
      this.#history.editLive(edit);
      changed();
    };
    this.#turn = new TurnFollower(db, path, { streamingTimeoutMs, watchdogIntervalMs, editLive });
    if (options.onEvent) this.onEvent(options.onEvent);
    let wasMissing = false;
    this.#cleanUps = [
      db.sync.attach(path, {
        receive: (messages) => {
          this.#history.add(messages);
          changed();
        },
        refresh: () => this.#refreshOwnParts(),
        whenListening: async () => {
          if (agentNameOf(this.#recipient()))
            await this.#turn.expectTurn(this.#node.getCurrentResult().data?.streamChannel);
        },
        isQuiet: () => this.#turn.isQuiet,
        onDeleted: () => {
          this.#history.clear();
          changed();
        },
      }),
      db.plans.state.subscribe(changed),
      db.decisionStates.subscribe(changed),
      outboxOf(db).unsent.state.subscribe(changed),
      this.#node.subscribe(({ data }) => {
        // Until now its agent was unknown, and so the agent's side could not be read.
        if (data && wasMissing) void db.sync.refreshQuietly(path);
        wasMissing = conversationPath !== undefined && data === null;
        changed();
      }),
      () => this.#turn.destroy(),
    ];
    if (!conversationPath) db.plans.progress(path).messagesAfter ??= 0;
    this.#state = createStore(this.getSnapshot);
  }

  readonly subscribe = (listener: (snapshot: ConversationStoreSnapshot) => void): (() => void) =>
    this.#state.subscribe((snapshot) => listener(snapshot));

  readonly getSnapshot = (): ConversationStoreSnapshot => {
    this.#snapshot ??= this.#build({
      history: this.#history,
      turn: this.#turn,
      node: this.#node.getCurrentResult(),
      work: this.#db.plans.work(this.path),
      outbox: outboxOf(this.#db).unsent.all(),
      isAgentChat: agentNameOf(this.#recipient()) !== undefined,
      isLoading: this.#isLoading,
      loadError: this.#loadError === undefined ? undefined : messageOf(this.#loadError),
    });
    return this.#snapshot;
  };

  onEvent(listener: (event: ChatEvent) => void): () => void {
    this.#turn.listeners.add(listener);
    return () => this.#turn.listeners.delete(listener);
  }

  getConversationPath(): string | null {
    return this.getSnapshot().conversationPath;
  }

  /** Reads the newest page, or what is new if that is loaded. A failure shows in the snapshot. */
  readonly loadMessages = (): Promise<void> =>
    this.#history.isLoaded ? this.#load(this.#db.sync.refresh(this.path)) : this.#loadFirstPage();

  readonly #loadFirstPage = coalesce(async () => {
    if (this.#history.isLoaded) return;
    this.#isLoading = !this.#loadError;
    this.#changed();
    await this.#load(this.#history.loadNewest());
    // It needs the page's start, and the messages need not wait for it.
    if (this.#history.isLoaded) await this.#load(this.#history.readNewActivity());
  });

  readonly loadOlder = coalesce(() => this.#load(this.#history.loadOlder()));

  /** For a view that is at the newest message. */
  trimHistory(): void {
    if (this.#history.trim()) this.#changed();
  }

  /** Resolves when the server has the message. If it fails, it stays in `unsent` to be retried. */
  async sendMessage(content: string): Promise<void> {
    const { conversation, plans, unsent } = this.getSnapshot();
    const paused = plans.find((plan) => plan.phase?.name === 'paused');
    if (paused?.phase?.name === 'paused') return startTask(this.#db, paused, paused.phase.next, content);

    const recipientId = this.#recipient() ?? (await this.#readNode())?.recipientId;
    if (!recipientId) throw new Error('This conversation does not exist, so nothing can be sent to it.');
    const { participant, input } = this.#options.createOptions ?? {};
    const create =
      participant && !conversation
        ? { participant, input, subject: titleFrom(unsent[0]?.content ?? content) }
        : undefined;
    await outboxOf(this.#db).send({ ...newLetter(this.#db, this.path, recipientId, content), create });
  }

  approvePlan(planPath: string): Promise<void> {
    return this.#decide(planPath, 'approve');
  }

  rejectPlan(planPath: string, feedback?: string): Promise<void> {
    return this.#decide(planPath, 'reject', feedback);
  }

  async markMessageAsRead(messagePath: string): Promise<void> {
    await this.#db.conversations.markMessageAsRead(messagePath);
    await this.#db.sync.readNode(messagePath);
  }

  /** Stops showing the turn. The agent carries on, and what it stores still arrives. */
  stop(): void {
    this.#turn.stop();
  }

  destroy(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  async #decide(planPath: string, action: PlanAction, feedback?: string): Promise<void> {
    const plan = this.getSnapshot().plans.find((candidate) => candidate.planPath === planPath);
    if (!plan) throw new Error(`This conversation has no plan at ${planPath}.`);
    const { decisionsOf } = await import('./decisions.ts');
    await decisionsOf(this.#db).decide(plan, action, { feedback });
  }

  async #load(read: Promise<void>): Promise<void> {
    this.#loadError = await read.catch((error: unknown) => error);
    if (isError(this.#loadError, 'unreachable')) this.#db.sync.recover();
    this.#isLoading = false;
    this.#changed();
  }

  async #refreshOwnParts(): Promise<void> {
    if (this.#history.isLoaded) {
      await this.#history.readNewActivity();
      this.#loadError = undefined;
      this.#changed();
    } else if (this.#loadError) {
      await this.#loadFirstPage();
      if (isError(this.#loadError, 'unreachable')) throw this.#loadError;
    }
  }

  #recipient(): string | undefined {
    const participant = this.#options.createOptions?.participant;
    return this.#node.getCurrentResult().data?.recipientId ?? (participant && recipientIdOf(participant));
  }

  #readNode(): Promise<ConversationListItem | null> {
    return this.#db.queries.ensureQueryData(this.#db.list.itemQuery(this.path));
  }

  #changed(): void {
    this.#snapshot = undefined;
    if (this.#isPublishing) return;
    this.#isPublishing = true;
    queueMicrotask(() => {
      if (this.#cleanUps.length === 0) return;
      const { conversation, unsent } = this.getSnapshot();
      const { unwatched, error } = this.#turn;
      if (conversation?.type === 'ai_chat') this.#turn.update(unsent.some(isOnItsWay), conversation.streamChannel);
      if (unwatched !== this.#turn.unwatched || error !== this.#turn.error) this.#snapshot = undefined;
      this.#isPublishing = false;
      this.#state.setState(this.getSnapshot(), true);
    });
  }
}
