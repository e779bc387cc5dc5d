import { type ChatEvent, showsTurnRunning, turnEndReason } from '../domain/chat-event.ts';
import { decisionOf } from '../domain/decision.ts';
import { closePreview, type LiveTurn, markGap, reduceEvent } from '../domain/live-turn.ts';
import type { PlanProjection } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { isRunning, type TurnState } from '../domain/turn.ts';
import { awaitsDelivery } from '../domain/work.ts';
import type { StreamStatus } from '../raisin/event-stream.ts';
import type { Database } from './database.ts';
import { TurnStream } from './turn-stream.ts';
import { TurnWatchdog } from './turn-watchdog.ts';

export interface TurnFollowerOptions {
  streamingTimeoutMs: number;
  watchdogIntervalMs: number;
  editLive: (edit: (live: LiveTurn) => LiveTurn) => void;
}

/** Follows one conversation's turns: it applies their events, and runs the stream and the timers that each needs. */
export class TurnFollower {
  readonly listeners = new Set<(event: ChatEvent) => void>();
  isStreamLost = false;
  /** An error that only the stream reported. */
  error: { text: string; at: Instant } | undefined;
  readonly #db: Database;
  readonly #path: string;
  readonly #editLive: TurnFollowerOptions['editLive'];
  readonly #stream: TurnStream;
  readonly #watchdog: TurnWatchdog;
  #isStopped = false;
  #lastActiveAt: Instant = 0;
  /** A whole turn can pass in one burst of events, between two updates. */
  #hasRun = false;

  constructor(db: Database, conversationPath: string, { editLive, ...timeouts }: TurnFollowerOptions) {
    this.#db = db;
    this.#path = conversationPath;
    this.#editLive = editLive;
    this.#stream = new TurnStream(db, conversationPath, {
      onEvent: (event) => this.#onEvent(event),
      onStatus: (status) => this.#onStreamStatus(status),
    });
    this.#watchdog = new TurnWatchdog({
      ...timeouts,
      now: db.environment.now,
      retryMs: db.timings.retry,
      reread: () => this.#reread(),
      onQuiet: () => editLive(closePreview),
    });
  }

  /** Why a turn that is running by the record does not count as streaming. */
  get unwatched(): 'stopped' | 'quiet' | undefined {
    return this.#isStopped ? 'stopped' : this.#watchdog.isQuiet ? 'quiet' : undefined;
  }

  get isQuiet(): boolean {
    return this.#watchdog.isQuiet;
  }

  /** For a message that is about to go out. Resolves once its first events would be caught. */
  expectTurn(channel: string | undefined): Promise<void> {
    this.#isStopped = false;
    this.error = undefined;
    // A running turn's silence decides whether the message waits for it.
    if (!isRunning(this.#turn())) this.#watchdog.noteLife();
    this.#stream.want(true, channel);
    return this.#stream.whenListening();
  }

  stop(): void {
    this.#isStopped = isRunning(this.#turn());
    this.#stream.close();
    this.#editLive(closePreview);
  }

  destroy(): void {
    this.#stream.close();
    this.#watchdog.watch('off');
    this.listeners.clear();
  }

  /** Call it after each change to a conversation with an agent. */
  update(isSending: boolean, channel: string): void {
    const { plans, serverNow, timings } = this.#db;
    const work = plans.work(this.#path);
    const { turn } = work;
    if (turn.activeAt > this.#lastActiveAt) {
      this.#lastActiveAt = turn.activeAt;
      this.#watchdog.noteLife(Math.max(0, (serverNow() - turn.activeAt) / 1000 - timings.overlap));
      if (turn.activeAt > (this.error?.at ?? 0)) this.error = undefined;
    }
    const hasEnded = this.#hasRun && !isRunning(turn);
    this.#hasRun = isRunning(turn);
    if (hasEnded) {
      this.#isStopped = false;
      this.#editLive(closePreview);
      this.#reread();
    }
    const isExpected = isSending || work.plans.some((plan) => this.#isBeingDecided(plan));
    this.#stream.want(!this.#isStopped && (isExpected || (isRunning(turn) && !this.unwatched)), channel);
    this.#watchdog.watch(
      isRunning(turn) ? 'running' : awaitsDelivery(work, plans.messages(this.#path)) ? 'settling' : 'off',
    );
  }

  #turn(): TurnState {
    return this.#db.plans.work(this.#path).turn;
  }

  #isBeingDecided(plan: PlanProjection): boolean {
    const state = plan.requiresApproval && decisionOf(plan, this.#db.decisionStates.getState().get(plan.key))?.state;
    return state === 'sending' || state === 'accepted';
  }

  #reread(): void {
    void this.#db.sync.refreshQuietly(this.#path);
  }

  #onEvent(event: ChatEvent): void {
    const turn = this.#turn();
    const endReason = turnEndReason(event);
    this.#editLive((live) => reduceEvent(live, event, isRunning(turn) ? turn.activeAt : undefined));
    if (event.type === 'failed') this.error = { text: event.error, at: event.at };
    if (event.type !== 'log' || event.module?.startsWith('tool-')) this.#watchdog.noteLife();
    // Chunks reach the index only to start a turn, so plans are never projected for text.
    const isNews = showsTurnRunning(event) && (event.type === 'tool_call_started' || !isRunning(turn));
    this.#hasRun ||= isNews;
    if (endReason !== undefined || isNews) {
      this.#db.plans.add({ signals: [{ conversationPath: this.#path, at: event.at, endReason }] });
    }
    if (event.type === 'message_delivered' || event.type === 'assistant_message') this.#reread();
    for (const listener of this.listeners) listener(event);
  }

  #onStreamStatus(status: StreamStatus): void {
    const wasLost = this.isStreamLost;
    const isMidTurn = isRunning(this.#turn());
    this.isStreamLost = status === 'lost';
    this.#editLive((live) =>
      status === 'open' && isMidTurn ? markGap(live) : { ...closePreview(live), hasGap: false },
    );
    if (isMidTurn && wasLost !== this.isStreamLost) this.#reread();
  }
}
