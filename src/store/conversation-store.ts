import { QueryObserver } from '@tanstack/react-query';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { type ChatEvent, showsTurnRunning, turnEndReason } from '../domain/chat-event.ts';
import { type ConversationListItem, titleFrom } from '../domain/conversation.ts';
import { decisionOf } from '../domain/decision.ts';
import { closePreview, type LiveTurn, markGap, reduceEvent } from '../domain/live-turn.ts';
import type { PlanAction } from '../domain/note.ts';
import { agentNameOf, conversationId, isTestConversation } from '../domain/paths.ts';
import type { Instant } from '../domain/time.ts';
import { isRunning } from '../domain/turn.ts';
import { awaitsDelivery } from '../domain/work.ts';
import { messageOf } from '../raisin/errors.ts';
import type { StreamStatus } from '../raisin/event-stream.ts';
import { recipientIdOf } from '../raisin/outgoing.ts';
import { coalesce } from './coalesce.ts';
import { type ConversationStoreSnapshot, createStructureMemo, streamingTextOf } from './conversation-snapshot.ts';
import type { Database } from './database.ts';
import { History } from './history.ts';
import { outboxOf } from './outbox.ts';
import { TurnStream } from './turn-stream.ts';
import { TurnWatchdog } from './turn-watchdog.ts';
import { newLetter, startTask } from './work-actions.ts';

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
    .state.getState()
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
  readonly #stream: TurnStream;
  readonly #watchdog: TurnWatchdog;
  readonly #structure: ReturnType<typeof createStructureMemo>;
  readonly #eventListeners = new Set<(event: ChatEvent) => void>();
  readonly #cleanUps: (() => void)[];
  #flags = { isLoading: false, isStopped: false, isStreamLost: false };
  #errors: { load?: string; stream?: { text: string; at: Instant } } = {};
  #lastTurn: { activeAt: Instant; isRunning: boolean } = { activeAt: 0, isRunning: false };
  #isDirty = false;
  #isDestroyed = false;

  constructor(options: ConversationStoreOptions) {
    const { database: db, conversationPath, createOptions } = options;
    const path = conversationPath ?? (createOptions && pathForNewChat(db, createOptions));
    if (!path) throw new Error('A ConversationStore needs either conversationPath or createOptions.');
    this.path = path;
    this.#db = db;
    this.#options = options;
    this.#structure = createStructureMemo(path);
    this.#history = new History(db, path, () => this.#findAgentName());
    this.#history.isLoaded = !conversationPath;
    this.#node = new QueryObserver(db.queries, {
      ...db.list.itemQuery(path),
      ...(!conversationPath && { initialData: null }),
    });
    this.#stream = new TurnStream(db, path, {
      onEvent: (event) => this.#onEvent(event),
      onStatus: (status) => this.#onStreamStatus(status),
    });
    this.#watchdog = new TurnWatchdog({
      now: db.environment.now,
      streamingTimeoutMs: options.streamingTimeoutMs ?? 120_000,
      watchdogIntervalMs: options.watchdogIntervalMs ?? 30_000,
      retryMs: db.timings.retry,
      reread: () => this.#reread(),
      onQuiet: () => this.#editLive(closePreview),
    });
    if (options.onEvent) this.#eventListeners.add(options.onEvent);
    const changed = (): void => this.#changed();
    this.#cleanUps = [
      db.sync.attach(path, {
        receive: (messages) => this.#edit(() => this.#history.add(messages)),
        refresh: () => this.#refreshOwnParts(),
        whenListening: () => this.#whenListening(),
        onDeleted: () => this.#edit(() => this.#history.clear()),
      }),
      db.plans.state.subscribe(changed),
      outboxOf(db).state.subscribe(changed),
      db.decisionStates.subscribe(changed),
      this.#node.subscribe(changed),
    ];
    if (!conversationPath) db.plans.progress(path).messagesAfter ??= 0;
    this.#state = createStore(() => this.#buildSnapshot());
  }

  readonly subscribe = (listener: (snapshot: ConversationStoreSnapshot) => void): (() => void) =>
    this.#state.subscribe((snapshot) => listener(snapshot));

  readonly getSnapshot = (): ConversationStoreSnapshot => {
    if (!this.#isDirty) return this.#state.getState();
    this.#unpublished ??= this.#buildSnapshot();
    return this.#unpublished;
  };

  /** Built on demand between a change and its publication, which waits for the end of the burst. */
  #unpublished: ConversationStoreSnapshot | undefined;

  onEvent(listener: (event: ChatEvent) => void): () => void {
    this.#eventListeners.add(listener);
    return () => this.#eventListeners.delete(listener);
  }

  getConversationPath(): string | null {
    return this.getSnapshot().conversationPath;
  }

  /** Reads the newest page, or what is new if that is loaded. A failure shows in the snapshot. */
  readonly loadMessages = coalesce(async () => {
    this.#edit(() => (this.#flags.isLoading = !this.#history.isLoaded));
    await this.#load(() => (this.#history.isLoaded ? this.#db.sync.refresh(this.path) : this.#history.loadNewest()));
    this.#edit(() => (this.#flags.isLoading = false));
  });

  readonly loadOlder = coalesce(() => this.#load(() => this.#history.loadOlder()));

  /** For a view that is at the newest message. */
  trimHistory(): void {
    if (this.#history.trim()) this.#changed();
  }

  /** Resolves when the server has the message. If it fails, it stays in `unsent` to be retried. */
  async sendMessage(content: string): Promise<void> {
    const { conversation, plans, unsent } = this.getSnapshot();
    const { createOptions } = this.#options;
    this.#flags.isStopped = false;
    this.#errors.stream = undefined;
    const paused = plans.find((plan) => plan.phase?.name === 'paused');
    if (paused?.phase?.name === 'paused') return startTask(this.#db, paused, paused.phase.next, content);

    const recipientId =
      conversation?.recipientId ??
      (createOptions && recipientIdOf(createOptions.participant)) ??
      (await this.#readNode())?.recipientId;
    if (!recipientId) throw new Error('This conversation does not exist, so nothing can be sent to it.');
    const subject = titleFrom(unsent[0]?.content ?? content);
    const create =
      createOptions && !conversation
        ? { participant: createOptions.participant, input: createOptions.input, subject }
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
    this.#flags.isStopped = true;
    this.#stream.close();
    this.#editLive(closePreview);
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#stream.close();
    this.#watchdog.watch('off');
    this.#eventListeners.clear();
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  async #decide(planPath: string, action: PlanAction, feedback?: string): Promise<void> {
    const plan = this.getSnapshot().plans.find((candidate) => candidate.planPath === planPath);
    if (!plan) throw new Error(`This conversation has no plan at ${planPath}.`);
    const { decisionsOf } = await import('./decisions.ts');
    await decisionsOf(this.#db).decide(plan, action, { feedback });
  }

  async #load(read: () => Promise<void>): Promise<void> {
    const problem = await read().then(() => undefined, messageOf);
    this.#edit(() => (this.#errors.load = problem));
  }

  async #refreshOwnParts(): Promise<void> {
    if (this.#history.isLoaded) await this.#history.readNewActivity();
    else if (this.#errors.load) void this.loadMessages();
    this.#changed();
  }

  #readNode(): Promise<ConversationListItem | null> {
    return this.#db.queries.ensureQueryData(this.#db.list.itemQuery(this.path));
  }

  async #findAgentName(): Promise<string | undefined> {
    return agentNameOf(this.#options.createOptions?.participant ?? (await this.#readNode())?.agentRef);
  }

  #whenListening(): Promise<void> {
    const { createOptions } = this.#options;
    const conversation = this.#node.getCurrentResult().data;
    if (agentNameOf(createOptions?.participant ?? conversation?.agentRef))
      this.#stream.want(true, conversation?.streamChannel);
    return this.#stream.whenListening();
  }

  #reread(): void {
    if (!this.#isDestroyed) void this.#db.sync.refreshQuietly(this.path);
  }

  #onEvent(event: ChatEvent): void {
    const { plans } = this.#db;
    const { turn } = plans.work(this.path);
    const endReason = turnEndReason(event);
    this.#editLive((live) => reduceEvent(live, event, isRunning(turn) ? turn.activeAt : undefined));
    if (event.type === 'failed') this.#errors.stream = { text: event.error, at: event.at };
    if (event.type !== 'log' || event.module?.startsWith('tool-')) this.#watchdog.noteLife();
    // Chunks reach the index only to start a turn, so plans are never projected for text.
    const isNews = showsTurnRunning(event) && (event.type === 'tool_call_started' || !isRunning(turn));
    if (endReason !== undefined || isNews)
      plans.add({ signals: [{ conversationPath: this.path, at: event.at, endReason }] });
    if (event.type === 'message_delivered' || event.type === 'assistant_message') this.#reread();
    for (const listener of this.#eventListeners) listener(event);
  }

  #onStreamStatus(status: StreamStatus): void {
    const wasLost = this.#flags.isStreamLost;
    const isMidTurn = isRunning(this.#db.plans.work(this.path).turn);
    this.#flags.isStreamLost = status === 'lost';
    this.#editLive((live) =>
      status !== 'open' ? closePreview(live) : isMidTurn ? markGap(live) : { ...live, hasGap: false },
    );
    if (isMidTurn && wasLost !== this.#flags.isStreamLost) this.#reread();
  }

  #editLive(edit: (live: LiveTurn) => LiveTurn): void {
    const { transcript } = this.#history;
    this.#history.transcript = { ...transcript, live: edit(transcript.live) };
    this.#changed();
  }

  #edit(change: () => unknown): void {
    change();
    this.#changed();
  }

  #changed(): void {
    this.#unpublished = undefined;
    if (this.#isDirty) return;
    this.#isDirty = true;
    queueMicrotask(() => {
      if (this.#isDestroyed) return;
      this.#followTurn();
      const snapshot = this.getSnapshot();
      this.#isDirty = false;
      this.#state.setState(snapshot, true);
    });
  }

  /** Opens and closes the stream and the timers to suit the turn. */
  #followTurn(): void {
    const { plans, decisionStates, serverNow, timings } = this.#db;
    const work = plans.work(this.path);
    const { turn } = work;
    const last = this.#lastTurn;
    this.#lastTurn = { activeAt: turn.activeAt, isRunning: isRunning(turn) };
    if (turn.activeAt > last.activeAt) {
      const ageMs = (serverNow() - turn.activeAt) / 1000 - timings.overlap;
      this.#watchdog.noteLife(Math.max(0, ageMs));
      if (turn.activeAt > (this.#errors.stream?.at ?? 0)) this.#errors.stream = undefined;
      this.#unpublished = undefined;
    }
    if (last.isRunning && !isRunning(turn)) {
      this.#flags.isStopped = false;
      this.#editLive(closePreview);
      this.#reread();
    }
    const { conversation, isStreaming } = this.getSnapshot();
    if (conversation?.type !== 'ai_chat') return;
    const isDeciding = work.plans.some(
      (plan) =>
        plan.requiresApproval &&
        /sending|accepted/.test(decisionOf(plan, decisionStates.getState().get(plan.key))?.state ?? ''),
    );
    this.#stream.want(isStreaming || isDeciding, conversation.streamChannel);
    this.#watchdog.watch(
      isRunning(turn) ? 'running' : awaitsDelivery(work, plans.messages(this.path)) ? 'settling' : 'off',
    );
  }

  #buildSnapshot(): ConversationStoreSnapshot {
    const { transcript, from, olderCursor } = this.#history;
    const work = this.#db.plans.work(this.path);
    const structure = this.#structure({
      transcript,
      work,
      outbox: outboxOf(this.#db).state.getState(),
      loadedFrom: from,
    });
    const { data: node, error: nodeError } = this.#node.getCurrentResult();
    const isAgentChat =
      (node?.type ?? (agentNameOf(this.#options.createOptions?.participant) && 'ai_chat')) === 'ai_chat';
    const isSending = structure.unsent.some((entry) => entry.state !== 'failed' && !entry.problem);
    const isTurnRunning = isAgentChat && isRunning(work.turn);
    const unwatched = this.#flags.isStopped ? 'stopped' : this.#watchdog.isQuiet && !isSending ? 'quiet' : undefined;
    const isStreaming = (isTurnRunning || (isAgentChat && isSending)) && !unwatched;
    const loadError = this.#errors.load ?? (node === undefined ? nodeError?.message : undefined) ?? null;
    const streamError = work.failure ? null : (this.#errors.stream?.text ?? null);
    return {
      ...structure,
      conversation: node ?? null,
      conversationPath: node ? this.path : (this.#options.conversationPath ?? null),
      messages: transcript.messages,
      isStreaming,
      isWaiting: isAgentChat && !isStreaming && work.turn.endedAt > work.turn.activeAt,
      streamingText: this.#flags.isStopped ? '' : streamingTextOf(transcript),
      error:
        loadError ??
        streamError ??
        work.failure?.text ??
        structure.unsent.find((entry) => entry.problem)?.problem ??
        null,
      isLoading: this.#flags.isLoading,
      liveText: transcript.live.open?.text ?? '',
      work,
      toolCalls: transcript.live.toolCalls,
      hasOlder: olderCursor !== undefined,
      isMissing: node === null && structure.timeline.length === 0 && this.#options.conversationPath !== undefined,
      loadError,
      streamError,
      unwatched: isTurnRunning ? unwatched : undefined,
      isStreamLost: isStreaming && isTurnRunning && this.#flags.isStreamLost,
    };
  }
}
