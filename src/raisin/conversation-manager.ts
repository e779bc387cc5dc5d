import type { ChatEvent } from '../domain/chat-event.ts';
import { byRecency, type ConversationListItem } from '../domain/conversation.ts';
import { byWritingTime, type ChatMessage, isAnswer, isCard, isUserText } from '../domain/message.ts';
import type { PlanAction } from '../domain/note.ts';
import { agentConversationPath, agentNameOf, chatsFolder, conversationId, nodeName } from '../domain/paths.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { AgentSide } from './agent-side.ts';
import type { Client } from './client.ts';
import { END_OF_TIME } from './cursors.ts';
import { waitAtMost } from './delays.ts';
import { RaisinError } from './errors.ts';
import type { ConversationSubscription, StreamOptions } from './event-stream.ts';
import { Inbox } from './inbox.ts';
import { invoke, type JobReceipt, PLAN_HANDLER, STOP_HANDLER } from './jobs.ts';
import { createConversation, type NewConversation, postMessage } from './outgoing.ts';
import { parseConversation } from './parse-conversation.ts';
import { parseMessages } from './parse-message.ts';
import { parseNodes } from './parse-node.ts';

export const PAGE_SIZE = 50;

export interface PlanActionOptions {
  actionId?: string;
  requestTimeoutMs?: number;
}

export interface PlanActionReceipt extends JobReceipt {
  accepted: boolean;
  action: PlanAction;
  actionId: string;
  planPath: string;
}

export interface SendMessageOptions {
  stream?: boolean;
  signal?: AbortSignal;
  inactivityTimeoutMs?: number;
}

export interface MessagePage {
  messages: ChatMessage[];
  /** Pass it as `before` for the page above. Absent on the first page of the conversation. */
  olderCursor?: string;
}

/** The low-level conversation API, under the names that RaisinDB documents. It holds no messages. */
export class ConversationManager {
  readonly inbox: Inbox;
  readonly agentSide: AgentSide;
  readonly #client: Client;
  /** The latest one created, which on some servers is stored only once its first message is delivered. */
  #created: ConversationListItem | undefined;

  constructor(client: Client) {
    this.#client = client;
    this.inbox = new Inbox(client.sql, client.user);
    this.agentSide = new AgentSide(client.sql);
  }

  pathOf(id: string): string {
    return `${chatsFolder(this.#client.user.home)}/${id}`;
  }

  async list(options: { type?: string; limit?: number; signal?: AbortSignal } = {}): Promise<ConversationListItem[]> {
    const { sql, user } = this.#client;
    const { type, limit, signal } = options;
    // The type is worked out here, so with one the server cannot do the limiting.
    const rows = await (limit === undefined || type
      ? sql.run('conversations', [chatsFolder(user.home)], { signal })
      : sql.run('recentConversations', [chatsFolder(user.home), limit], { signal }));
    return parseNodes(rows)
      .map((node) => parseConversation(node, user.id))
      .filter((conversation) => !type || conversation.type === type)
      .sort(byRecency)
      .slice(0, limit);
  }

  async create(options: NewConversation): Promise<ConversationListItem> {
    this.#created = await createConversation(this.#client, this.pathOf(conversationId(this.#client.newId())), options);
    return this.#created;
  }

  async open(conversationPath: string): Promise<ConversationListItem | null> {
    const [node] = parseNodes(await this.#client.sql.run('node', [conversationPath]));
    return node ? parseConversation(node, this.#client.user.id) : null;
  }

  async rename(conversationPath: string, title: string): Promise<void> {
    await this.#client.sql.run('update', [conversationPath, { title }]);
  }

  /** Removes only the user's copy. The agent carries on, and its next message brings the conversation back. */
  async delete(conversationPath: string): Promise<void> {
    await this.#client.sql.run('remove', [conversationPath]);
  }

  async markAsRead(conversationPath: string): Promise<void> {
    await this.#client.sql.run('update', [conversationPath, { unread_count: 0 }]);
  }

  async markMessageAsRead(messagePath: string): Promise<void> {
    const { sql, serverNow } = this.#client;
    // An UPDATE rewrites the whole node, and could undo the server's edit of a card.
    if (parseMessages(await sql.run('node', [messagePath])).some(isCard)) return;
    await sql.run('update', [messagePath, { status: 'read', read_at: toTimestamp(serverNow()) }]);
  }

  async getMessagePage(conversationPath: string, before = END_OF_TIME, limit = PAGE_SIZE): Promise<MessagePage> {
    const rows = await this.#client.sql.run('history', [conversationPath, before, limit]);
    const messages = parseMessages(rows);
    const olderCursor = rows.length === limit ? messages.at(-1)?.cursor : undefined;
    return { messages: messages.sort(byWritingTime), olderCursor };
  }

  async getMessagesSince(conversationPath: string, after: Instant): Promise<ChatMessage[]> {
    return (await this.inbox.messagesSince(new Map([[conversationPath, after]]))).sort(byWritingTime);
  }

  /** The whole history. The console itself reads pages. */
  getMessages(conversationPath: string): Promise<ChatMessage[]> {
    return this.getMessagesSince(conversationPath, 0);
  }

  /** Repeating it with the same client id stores nothing twice. */
  async createUserMessage(conversationPath: string, content: string, clientId = this.#client.newId()): Promise<void> {
    const { recipientId } = await this.#require(conversationPath);
    if (!recipientId) throw new RaisinError('refused', 'This conversation has nobody else in it.');
    await postMessage(this.#client, { clientId, conversationPath, recipientId, content });
  }

  async *sendMessage(
    conversationPath: string,
    content: string,
    options: SendMessageOptions = {},
  ): AsyncIterable<ChatEvent> {
    if (options.stream === false) return await this.createUserMessage(conversationPath, content);
    const { serverNow, timings } = this.#client;
    const { turnEvents } = await import('./turn-events.ts');
    yield* turnEvents({
      subscribe: (onEvent) => this.subscribe(conversationPath, onEvent),
      start: async (subscription) => {
        await waitAtMost(timings.streamWait, subscription.waitUntilConnected());
        await this.createUserMessage(conversationPath, content);
      },
      serverNow,
      inactivityTimeoutMs: options.inactivityTimeoutMs ?? timings.quiet,
      signal: options.signal,
    });
  }

  /** Creates a conversation, sends one message and collects the answer. */
  async chat(
    participant: string,
    message: string,
    options?: SendMessageOptions,
  ): Promise<{ response: string; conversationPath: string }> {
    const { conversationPath } = await this.create({ participant });
    let response = '';
    for await (const event of this.sendMessage(conversationPath, message, options)) {
      if (event.type === 'text_chunk') response += event.text;
      if (event.type === 'done' && event.content) response = event.content;
    }
    return { response, conversationPath };
  }

  subscribe(
    conversationPath: string,
    onEvent: (event: ChatEvent) => void,
    {
      channel = `chat:${nodeName(conversationPath)}`,
      ...options
    }: Pick<StreamOptions, 'signal' | 'onStatus'> & { channel?: string } = {},
  ): ConversationSubscription {
    const unsubscribed = new AbortController();
    const signal = AbortSignal.any([unsubscribed.signal, options.signal ?? unsubscribed.signal]);
    const target = { channel, path: conversationPath };
    // Loaded on demand: most visits never wait for a turn.
    const opening = import('./event-stream.ts').then(
      ({ openEventStream }) => openEventStream({ ...this.#client, ...options, signal, target, onEvent }),
      () => options.onStatus?.('lost'),
    );
    return {
      unsubscribe: () => unsubscribed.abort(),
      waitUntilConnected: async () => (await opening)?.waitUntilConnected(),
    };
  }

  approvePlan(planPath: string, options?: PlanActionOptions): Promise<PlanActionReceipt> {
    return this.#decide('approve', planPath, undefined, options);
  }

  rejectPlan(planPath: string, feedback?: string, options?: PlanActionOptions): Promise<PlanActionReceipt> {
    return this.#decide('reject', planPath, feedback, options);
  }

  /** Only where the conversation has an agent run. */
  requestStop({ conversationPath, streamChannel }: ConversationListItem): Promise<JobReceipt> {
    return invoke(this.#client.sql, STOP_HANDLER, {
      conversation_path: conversationPath,
      stream_channel: streamChannel,
    });
  }

  async getActiveToolCalls(conversationPath: string): Promise<{ id: string; name: string; status: string }[]> {
    const agentCopy = await this.#agentCopy(conversationPath);
    return agentCopy ? this.agentSide.activeToolCalls(agentCopy) : [];
  }

  async checkTurnHealth(conversationPath: string): Promise<'streaming' | 'done' | 'unknown'> {
    const agentCopy = await this.#agentCopy(conversationPath);
    const signal = agentCopy ? await this.agentSide.latestSignal(agentCopy) : undefined;
    const { messages } = await this.getMessagePage(conversationPath, undefined, 5);
    const askedAt = messages.findLast(isUserText)?.writtenAt ?? 0;
    if (signal) return signal.endReason !== undefined && signal.at > askedAt ? 'done' : 'streaming';
    const last = messages.at(-1);
    return last && (isAnswer(last) || (isCard(last) && last.card.status === 'pending_approval')) ? 'done' : 'unknown';
  }

  async #decide(
    action: PlanAction,
    planPath: string,
    feedback?: string,
    options: PlanActionOptions = {},
  ): Promise<PlanActionReceipt> {
    const actionId = options.actionId ?? this.#client.newId();
    const input = { action, plan_path: planPath, plan_action_id: actionId, feedback };
    const receipt = await invoke(this.#client.sql, PLAN_HANDLER, input, { timeoutMs: options.requestTimeoutMs });
    return { accepted: true, action, actionId, planPath, ...receipt };
  }

  async #require(conversationPath: string): Promise<ConversationListItem> {
    if (this.#created?.conversationPath === conversationPath) return this.#created;
    const conversation = await this.open(conversationPath);
    if (!conversation) throw new RaisinError('not-found', `There is no conversation at ${conversationPath}.`);
    return conversation;
  }

  async #agentCopy(conversationPath: string): Promise<string | undefined> {
    const agentName = agentNameOf((await this.#require(conversationPath)).agentRef);
    return agentName && agentConversationPath(agentName, conversationPath);
  }
}
