import type { LiveTurn } from '../domain/live-turn.ts';
import type { ChatMessage } from '../domain/message.ts';
import { agentConversationPath } from '../domain/paths.ts';
import { type Instant, SECOND } from '../domain/time.ts';
import { EMPTY_TRANSCRIPT, type Transcript, trimTranscript, withActivity, withMessages } from '../domain/transcript.ts';
import { isRunning } from '../domain/turn.ts';
import type { ActivityRead } from '../raisin/agent-side.ts';
import { PAGE_SIZE } from '../raisin/conversation-manager.ts';
import { beginRead } from './advance-cursor.ts';
import type { Database } from './database.ts';

const LONGEST_TOOL_CALL: Instant = 600 * SECOND;
const NO_ACTIVITY: ActivityRead = { toolCalls: [], remarks: [], storedTimes: [] };

/** The loaded stretch of a conversation: always the newest messages, with no gap, and the agent's activity among them. */
export class History {
  transcript: Transcript = EMPTY_TRANSCRIPT;
  isLoaded = false;
  /** Set while there are older messages to page in. */
  olderCursor: string | undefined;
  /** When the oldest loaded message was stored; 0 once the first one is loaded. */
  from: Instant = 0;
  readonly #db: Database;
  readonly #path: string;
  readonly #agentName: () => Promise<string | undefined>;
  #activityAfter: Instant = 0;

  constructor(db: Database, conversationPath: string, agentName: () => Promise<string | undefined>) {
    this.#db = db;
    this.#path = conversationPath;
    this.#agentName = agentName;
  }

  add(messages: readonly ChatMessage[]): void {
    const inWindow = messages.filter(({ storedAt }) => storedAt >= this.from);
    if (inWindow.length > 0) this.transcript = withMessages(this.transcript, inWindow);
  }

  editLive(edit: (live: LiveTurn) => LiveTurn): void {
    this.transcript = { ...this.transcript, live: edit(this.transcript.live) };
  }

  async loadNewest(): Promise<void> {
    const advance = beginRead(this.#db);
    const { messages, olderCursor } = await this.#db.conversations.getMessagePage(this.#path);
    const storedTimes = messages.map(({ storedAt }) => storedAt);
    const from = olderCursor ? Math.min(...storedTimes) : 0;
    this.#activityAfter = from;
    this.#db.plans.progress(this.#path).messagesAfter ??= advance(from, storedTimes);
    this.#setStart(from, olderCursor);
    this.transcript = trimTranscript(this.transcript, from);
    this.isLoaded = true;
    this.#db.sync.publish({ messages });
  }

  async loadOlder(): Promise<void> {
    const { olderCursor: before, from: until } = this;
    if (!before) return;
    const { messages, olderCursor } = await this.#db.conversations.getMessagePage(this.#path, before);
    const from = olderCursor ? Math.min(...messages.map(({ storedAt }) => storedAt)) : 0;
    const activity = await this.#readActivity(from, until);
    // A call can start before the page's end and finish after it.
    const unfinished = activity.toolCalls.filter((call) => call.status === 'running').map((call) => call.startedAt);
    const rest =
      unfinished.length > 0
        ? await this.#readActivity(Math.min(...unfinished) - 1, until + LONGEST_TOOL_CALL)
        : NO_ACTIVITY;
    if (this.olderCursor !== before) return;
    this.#setStart(from, olderCursor);
    this.transcript = withActivity(withActivity(this.transcript, activity), rest);
    this.#db.sync.publish({ messages });
  }

  async readNewActivity(): Promise<void> {
    const advance = beginRead(this.#db);
    const after = this.#activityAfter;
    const activity = await this.#readActivity(after);
    const { toolCalls, storedTimes } = activity;
    const { turn } = this.#db.plans.work(this.#path);
    const mayStillFinish = (startedAt: Instant): boolean =>
      isRunning(turn) || this.#db.serverNow() - startedAt < LONGEST_TOOL_CALL;
    const awaited = toolCalls.filter((call) => call.status === 'running' && mayStillFinish(call.startedAt));
    this.#activityAfter = Math.min(advance(after, storedTimes), ...awaited.map((call) => call.startedAt - 1));
    this.transcript = withActivity(this.transcript, activity);
  }

  /** Lets go of all but the newest pages, so that a tab left open all day does not grow. */
  trim(): boolean {
    const { messages } = this.transcript;
    const oldestKept =
      messages.length > PAGE_SIZE * 3
        ? messages.toSorted((a, b) => a.storedAt - b.storedAt).at(-PAGE_SIZE * 2)
        : undefined;
    if (!oldestKept) return false;
    this.#setStart(oldestKept.storedAt, oldestKept.cursor);
    this.transcript = trimTranscript(this.transcript, this.from);
    return true;
  }

  clear(): void {
    this.transcript = EMPTY_TRANSCRIPT;
    this.#setStart(0, undefined);
  }

  #setStart(from: Instant, olderCursor: string | undefined): void {
    this.from = from;
    this.olderCursor = olderCursor;
  }

  async #readActivity(after: Instant, before?: Instant): Promise<ActivityRead> {
    const agentName = await this.#agentName();
    if (!agentName) return NO_ACTIVITY;
    return this.#db.conversations.agentSide.activity(agentConversationPath(agentName, this.#path), after, before);
  }
}
