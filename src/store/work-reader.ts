import { type ChatMessage, isCard } from '../domain/message.ts';
import { agentConversationPath, agentNameOf } from '../domain/paths.ts';
import { isOpenStatus } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { isRunning } from '../domain/turn.ts';
import type { OpenCard } from '../raisin/inbox.ts';
import { beginRead } from './advance-cursor.ts';
import type { Database } from './database.ts';
import { type Findings, groupByConversation } from './plan-index.ts';

const isOpenCard = (message: ChatMessage): boolean => isCard(message) && isOpenStatus(message.card.status);

/** Decides what to read so that the cost follows the open work, never the history. */
export class WorkReader {
  readonly #db: Database;
  readonly #publish: (findings: Findings) => void;

  constructor(db: Database, publish: (findings: Findings) => void) {
    this.#db = db;
    this.#publish = publish;
  }

  /** The open cards by status, the recent failures, and then what followed them. */
  async readEverythingOpen(): Promise<void> {
    const { plans, conversations } = this.#db;
    const [openCards, failures] = await Promise.all([
      conversations.inbox.openCards(),
      conversations.inbox.recentFailures(),
    ]);
    const [failed, openByConversation] = [await this.#currentFailures(failures), groupByConversation(openCards)];
    const paths = new Set([
      ...plans.trackedPaths(),
      ...openByConversation.keys(),
      ...failed.map((m) => m.conversationPath),
    ]);
    const startsAt = new Map(
      [...groupByConversation<ChatMessage | OpenCard>([...openCards, ...failed])].map(([path, rows]) => [
        path,
        Math.min(...rows.map((row) => row.storedAt)) - 1,
      ]),
    );
    await this.#read([...paths], startsAt, (path) => this.#differs(path, openByConversation.get(path) ?? []));
  }

  /** The delta read of one conversation. Cards are edited in place, so the open ones are read again. */
  readConversation(path: string): Promise<void> {
    return this.#read([path], new Map(), () => true);
  }

  /** Whether the index holds cards or a failure of this conversation, but not yet what came before them. */
  lacksBackground(path: string): boolean {
    const { plans, failure } = this.#db.plans.work(path);
    return (plans.length > 0 || !!failure) && this.#db.plans.progress(path).notesAfter === undefined;
  }

  /** Asks the agent's side whether running turns have ended. A step pause leaves no trace in the user's copy. */
  async readTurnHealth(paths: readonly string[]): Promise<void> {
    const { plans, conversations } = this.#db;
    const userPaths = new Map<string, string>();
    const cursors = new Map<string, Instant>();
    for (const path of paths) {
      const { turn } = plans.work(path);
      const agentName = plans
        .messages(path)
        .map((message) => agentNameOf(message.senderId) ?? agentNameOf(message.recipientId))
        .find(Boolean);
      if (!agentName || !isRunning(turn)) continue;
      userPaths.set(agentConversationPath(agentName, path), path);
      cursors.set(agentConversationPath(agentName, path), turn.activeAt);
    }
    const signals = await conversations.agentSide.signalsSince(cursors);
    this.#publish({
      signals: signals.map((signal) => ({
        ...signal,
        conversationPath: userPaths.get(signal.agentConversation) ?? '',
      })),
    });
  }

  /** A failure still stands if it is its conversation's last chat message, which the conversation's node tells. */
  async #currentFailures(failures: readonly ChatMessage[]): Promise<ChatMessage[]> {
    const { plans, conversations } = this.#db;
    const latest = new Map(failures.toReversed().map((failure) => [failure.conversationPath, failure]));
    const known = plans.trackedPaths().filter((path) => plans.work(path).failure);
    const nodes = await conversations.inbox.conversationsAt([...new Set([...latest.keys(), ...known])]);
    const existing = new Set(nodes.map((node) => node.conversationPath));
    for (const path of known) if (!existing.has(path)) plans.removeMessages(path);
    return nodes.flatMap(({ conversationPath, lastMessageAt = 0 }) => {
      const failure = latest.get(conversationPath);
      return failure && lastMessageAt <= failure.storedAt + this.#db.timings.overlap * 1000 ? [failure] : [];
    });
  }

  #differs(path: string, stored: readonly OpenCard[]): boolean {
    const known = this.#db.plans.messages(path).filter(isCard).filter(isOpenCard);
    const isKnown = ({ id, status, revisedAt }: OpenCard): boolean =>
      known.some((card) => card.id === id && card.card.status === status && card.revisedAt >= revisedAt);
    return known.length !== stored.length || !stored.every(isKnown);
  }

  async #read(paths: string[], startsAt: Map<string, Instant>, mayHaveEdits: (path: string) => boolean): Promise<void> {
    const { plans, conversations, notes: noteStore } = this.#db;
    const cursors = {
      messages: new Map<string, Instant>(),
      cards: new Map<string, Instant>(),
      notes: new Map<string, Instant>(),
    };
    const expectedCards: ChatMessage[] = [];
    for (const path of paths) {
      const { messagesAfter, notesAfter } = plans.progress(path);
      const known = plans.messages(path);
      const openCards = known.filter(isOpenCard);
      const oldestOpen = Math.min(...openCards.map((card) => card.storedAt)) - 1;
      const isNew = notesAfter === undefined && (startsAt.has(path) || this.lacksBackground(path));
      const start = Math.min(startsAt.get(path) ?? Infinity, oldestOpen);
      const after = isNew ? Math.min(start, messagesAfter ?? Infinity) : (messagesAfter ?? start);
      const from = Number.isFinite(after) ? after : known.at(-1)?.storedAt;
      if (from !== undefined) cursors.messages.set(path, from);
      if (isNew || notesAfter !== undefined) cursors.notes.set(path, notesAfter ?? 0);
      if (isNew || (Number.isFinite(start) && mayHaveEdits(path))) {
        cursors.cards.set(path, isNew ? 0 : start);
        expectedCards.push(...openCards);
      }
    }

    const advance = beginRead(this.#db);
    const [messages, cards, notes] = await Promise.all([
      conversations.inbox.messagesSince(cursors.messages),
      conversations.inbox.cardsSince(cursors.cards),
      noteStore.since(cursors.notes),
    ]);
    const messagesByPath = groupByConversation(messages);
    const notesByPath = groupByConversation(notes);
    const storedTimes = (rows: readonly { storedAt: Instant }[] = []): Instant[] => rows.map((row) => row.storedAt);
    for (const [path, after] of cursors.messages)
      plans.progress(path).messagesAfter = advance(after, storedTimes(messagesByPath.get(path)));
    for (const [path, after] of cursors.notes)
      plans.progress(path).notesAfter = advance(after, storedTimes(notesByPath.get(path)));

    const found = new Set(cards.map(({ id }) => id));
    for (const [path, gone] of groupByConversation(expectedCards.filter(({ id }) => !found.has(id)))) {
      plans.removeMessages(path, new Set(gone.map(({ id }) => id)));
    }
    const lead = await this.#leadUpToClosedRevisions(cards, notes);
    this.#publish({ messages: [...cards, ...messages, ...lead], notes });
    await this.readTurnHealth(paths);
  }

  /** "Reject and close" hides the next plan only if the operator did not ask for it, so what lies between is read too. */
  #leadUpToClosedRevisions(
    cards: readonly ChatMessage[],
    notes: NonNullable<Findings['notes']>,
  ): Promise<ChatMessage[]> {
    const cardsByPath = groupByConversation(cards);
    const cursors = new Map<string, Instant>();
    for (const note of notes) {
      if (note.kind !== 'decision' || !note.closes) continue;
      const ordered = (cardsByPath.get(note.conversationPath) ?? []).toSorted((a, b) => a.writtenAt - b.writtenAt);
      const index = ordered.findIndex(({ id }) => id === note.cardId);
      const [closed, next] = [ordered[index], ordered[index + 1]];
      if (!closed || !next || !isOpenCard(next)) continue;
      cursors.set(note.conversationPath, Math.min(closed.storedAt, cursors.get(note.conversationPath) ?? Infinity));
    }
    return this.#db.conversations.inbox.messagesSince(cursors);
  }
}
