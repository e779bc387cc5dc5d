import { createStore } from 'zustand/vanilla';
import type { ChatMessage } from '../domain/message.ts';
import { chatsFolder, outboxFolder, parentPath } from '../domain/paths.ts';
import { keepTrying, retryDelay, waitAtMost } from '../raisin/delays.ts';
import { isError, messageOf } from '../raisin/errors.ts';
import type { NodeChange } from '../raisin/node-socket.ts';
import { parseNote } from '../raisin/notes.ts';
import { parseConversation } from '../raisin/parse-conversation.ts';
import { parseMessage } from '../raisin/parse-message.ts';
import { parseNodes } from '../raisin/parse-node.ts';
import { coalesce } from './coalesce.ts';
import type { Database } from './database.ts';
import { type Findings, groupByConversation } from './plan-index.ts';
import { agentsQuery } from './queries.ts';
import { startTurnProbe } from './turn-probe.ts';
import { WorkReader } from './work-reader.ts';

export interface SyncState {
  /** While `reconnecting`, nothing vouches for what is on screen. */
  connection: 'connecting' | 'live' | 'polling' | 'reconnecting';
  hasLoaded: boolean;
  /** Why the last read failed. */
  problem?: string;
}

/** A conversation that is open in this tab. */
export interface Viewer {
  receive(messages: readonly ChatMessage[]): void;
  /** Reads whatever else it shows. */
  refresh(): Promise<void>;
  /** Resolves when it would catch a turn's first events. */
  whenListening(): Promise<void>;
  /** Whether its running turn has stopped showing life. */
  isQuiet(): boolean;
  onDeleted(): void;
}

/** Keeps the plan index, the conversation list and the open conversations current: by WebSocket, else by polling. */
export class Sync {
  readonly state = createStore<SyncState>(() => ({ connection: 'connecting', hasLoaded: false }));
  /** Reads all that may have changed. It never throws: failures show in `state` and are retried. */
  readonly catchUp = coalesce(() => this.#catchUp());
  readonly messageListeners = new Set<(messages: readonly ChatMessage[]) => void>();
  readonly #db: Database;
  readonly #reader: WorkReader;
  readonly #viewers = new Map<Viewer, string>();
  readonly #refreshes = new Map<string, { run: () => Promise<void>; callers: number }>();
  /** Undefined until its first attempt. */
  #isSocketLive: boolean | undefined;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(db: Database) {
    this.#db = db;
    this.#reader = new WorkReader(db, (findings) => this.publish(findings));
  }

  start(): void {
    const { environment, closed } = this.#db;
    void this.catchUp();
    void this.#watchSocket();
    startTurnProbe(this.#db, (paths) => this.#reader.readTurnHealth(paths));
    closed.addEventListener('abort', environment.onWake(this.catchUp));
    closed.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  /** Feeds a viewer until the returned function is called. */
  attach(conversationPath: string, viewer: Viewer): () => void {
    const unpin = this.#db.plans.pin(conversationPath);
    this.#viewers.set(viewer, conversationPath);
    return () => {
      if (this.#viewers.delete(viewer)) unpin();
    };
  }

  viewersOf(conversationPath: string): Viewer[] {
    return [...this.#viewers].filter(([, path]) => path === conversationPath).map(([viewer]) => viewer);
  }

  /** For whatever is about to start a turn. Resolves when its first events would be caught, or the stream is slow. */
  whenListening(conversationPath: string): Promise<void> {
    const listening = this.viewersOf(conversationPath).map((viewer) => viewer.whenListening());
    return waitAtMost(this.#db.timings.streamWait, Promise.all(listening));
  }

  /** A delta read of one conversation, begun after this call. */
  async refresh(conversationPath: string): Promise<void> {
    const read = async (): Promise<void> => {
      const viewers = this.viewersOf(conversationPath);
      await Promise.all([
        this.#reader.readConversation(conversationPath),
        ...viewers.map((viewer) => viewer.refresh()),
      ]);
    };
    const refresh = this.#refreshes.get(conversationPath) ?? { run: coalesce(read), callers: 0 };
    this.#refreshes.set(conversationPath, refresh);
    refresh.callers++;
    try {
      await refresh.run();
    } catch (error) {
      this.recover();
      throw error;
    } finally {
      if (--refresh.callers === 0) this.#refreshes.delete(conversationPath);
    }
  }

  /** For a read that has failed: catches up until the server answers, unless that is under way already. */
  recover(): void {
    if (this.#failures === 0) void this.catchUp();
  }

  /** For callers with nothing to do about a failure, which `catchUp` then reports and repairs. */
  refreshQuietly(conversationPath: string): Promise<void> {
    return this.refresh(conversationPath).catch(() => undefined);
  }

  /** Hands stored things, however they were read, to all who show them. */
  publish(findings: Findings): void {
    if (this.#db.closed.aborted) return;
    const messages = groupByConversation(findings.messages ?? []);
    this.#db.plans.add(findings);
    for (const [viewer, path] of this.#viewers) viewer.receive(messages.get(path) ?? []);
    for (const listener of this.messageListeners) listener(findings.messages ?? []);
    for (const path of messages.keys()) if (this.#reader.lacksBackground(path)) void this.refreshQuietly(path);
  }

  async readNode(path: string): Promise<void> {
    for (const node of parseNodes(await this.#db.sql.run('node', [path])))
      this.#onChange({ path, node, isDeleted: false });
  }

  forgetConversation(conversationPath: string): void {
    this.#db.plans.removeMessages(conversationPath);
    this.#db.list.apply(conversationPath, null);
    for (const viewer of this.viewersOf(conversationPath)) viewer.onDeleted();
  }

  async #watchSocket(): Promise<void> {
    const { sql, user, timings, environment, closed } = this.#db;
    await environment.firstPaint;
    const socket = await keepTrying(() => import('../raisin/node-socket.ts'), timings.retry, closed);
    await socket?.watchNodes({
      sql,
      timings,
      createSocket: environment.createSocket,
      folders: [chatsFolder(user.home), outboxFolder(user.home)],
      onChange: (change) => this.#onChange(change),
      onLive: (isLive) => this.#onLive(isLive),
      signal: closed,
    });
  }

  async #catchUp(): Promise<void> {
    const { queries, plans, list, sql, timings, closed } = this.#db;
    clearTimeout(this.#timer);
    if (closed.aborted) return;
    const wasSocketLive = this.#isSocketLive;
    try {
      if (this.state.getState().hasLoaded) list.invalidate();
      const token = await sql.credentials.token();
      await Promise.all([
        queries.fetchQuery(agentsQuery(this.#db)).then((agents) => plans.setAgents(agents)),
        this.#reader.readEverythingOpen(),
        ...[...this.#viewers.keys()].map((viewer) => viewer.refresh()),
      ]);
      // Reads made with a token that had expired came back empty.
      if (token !== (await sql.credentials.token())) return await this.#catchUp();
      this.#failures = 0;
      const isLive = wasSocketLive && this.#isSocketLive;
      const connection = isLive ? 'live' : wasSocketLive === undefined ? 'connecting' : 'polling';
      this.state.setState({ connection, hasLoaded: true, problem: undefined });
      if (!closed.aborted) this.#timer = setTimeout(this.catchUp, isLive ? timings.recheck : timings.poll);
    } catch (error) {
      if (closed.aborted || isError(error, 'signed-out')) return;
      this.state.setState({ connection: 'reconnecting', problem: messageOf(error) });
      this.#timer = setTimeout(this.catchUp, retryDelay(timings.retry, ++this.#failures));
    }
  }

  #onLive(isLive: boolean): void {
    if (isLive === this.#isSocketLive) return;
    if (this.#isSocketLive) this.state.setState({ connection: 'reconnecting' });
    this.#isSocketLive = isLive;
    void this.catchUp();
  }

  #onChange({ path, node, isDeleted }: NodeChange): void {
    const { user, list } = this.#db;
    const isConversation = parentPath(path) === chatsFolder(user.home);
    const isMessage = parentPath(parentPath(path)) === chatsFolder(user.home);
    const isInOutbox = parentPath(path) === outboxFolder(user.home);
    if (isDeleted) {
      if (isConversation) this.forgetConversation(path);
    } else if (!node) {
      if (isConversation || isMessage || isInOutbox) this.readNode(path).catch(this.catchUp);
    } else if (isConversation) list.apply(path, parseConversation(node, user.id));
    else if (isMessage) this.publish({ messages: [parseMessage(node)] });
    else if (isInOutbox) this.publish({ notes: [parseNote(node) ?? []].flat() });
  }
}
