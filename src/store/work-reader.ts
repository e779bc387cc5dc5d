import { mergeMessages } from '../domain/merge-messages.ts';
import { type ChatMessage, isCard } from '../domain/message.ts';
import { agentConversationPath, agentNameOf } from '../domain/paths.ts';
import { isOpenStatus } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { isRunning } from '../domain/turn.ts';
import type { Cursors } from '../raisin/cursors.ts';
import type { OpenCard } from '../raisin/inbox.ts';
import { beginRead } from './advance-cursor.ts';
import type { Database } from './database.ts';
import { type Findings, groupByConversation } from './plan-index.ts';

const isOpenCard = (message: ChatMessage): boolean => isCard(message) && isOpenStatus(message.card.status);

/** What to read of one conversation: for each kind of row, the time after which it is wanted. */
interface ConversationRead {
  path: string;
  messages?: Instant;
  cards?: Instant;
  closedCards?: Instant;
  notes?: Instant;
  /** Those of these that the read of cards does not bring may have been deleted. */
  openCards: ChatMessage[];
}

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
    const openByPath = groupByConversation(openCards);
    const startsAt = new Map<string, Instant>();
    for (const { conversationPath, writtenAt } of [...openCards, ...(await this.#currentFailures(failures))]) {
      startsAt.set(conversationPath, Math.min(writtenAt - 1, startsAt.get(conversationPath) ?? Infinity));
    }
    const paths = [...new Set([...plans.trackedPaths(), ...startsAt.keys()])];
    await this.#read(
      paths.map((path) => this.#planRead(path, this.#differs(path, openByPath.get(path) ?? []), startsAt.get(path))),
    );
  }

  /** The delta read of one conversation. Cards are edited in place, so the open ones are read again. */
  readConversation(path: string): Promise<void> {
    return this.#read([this.#planRead(path, true)]);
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

  /** `openSince` is when the oldest open card or failure on the server was written, if it has just been looked up. */
  #planRead(path: string, mayHaveEdits: boolean, openSince = Infinity): ConversationRead {
    const { plans } = this.#db;
    const { messagesAfter, notesAfter } = plans.progress(path);
    const known = plans.messages(path);
    const openCards = known.filter(isOpenCard);
    // From the time of writing, since what followed a card may have been delivered before it.
    const start = Math.min(openSince, ...openCards.map((card) => card.writtenAt - 1));
    const openStart = Number.isFinite(start) ? start : undefined;
    const messages = messagesAfter ?? openStart ?? known.at(-1)?.storedAt;
    if (notesAfter === undefined && (openStart !== undefined || this.lacksBackground(path))) {
      // The first read also takes the closed cards and every note, which link a revision to what came before it.
      return { path, openCards, messages: Math.min(messages ?? start, start), closedCards: 0, notes: 0 };
    }
    return { path, openCards, messages, cards: mayHaveEdits ? openStart : undefined, notes: notesAfter };
  }

  async #read(reads: readonly ConversationRead[]): Promise<void> {
    const { plans, conversations, notes: noteStore } = this.#db;
    const cursorsFor = (kind: Exclude<keyof ConversationRead, 'path' | 'openCards'>): Cursors =>
      new Map(reads.flatMap((read) => (read[kind] === undefined ? [] : [[read.path, read[kind]]])));
    const advance = beginRead(this.#db);
    const [messages, cards, closedCards, notes] = await Promise.all([
      conversations.inbox.messagesSince(cursorsFor('messages')),
      conversations.inbox.cardsSince(cursorsFor('cards')),
      conversations.inbox.closedCardsSince(cursorsFor('closedCards')),
      noteStore.since(cursorsFor('notes')),
    ]);
    const leadUp = await this.#leadUpToClosedRevisions(mergeMessages(closedCards, messages).filter(isCard), notes);

    await this.#dropDeletedCards(reads, cards);

    const [messagesByPath, notesByPath] = [groupByConversation(messages), groupByConversation(notes)];
    const storedTimes = (rows: readonly { storedAt: Instant }[] = []): Instant[] => rows.map((row) => row.storedAt);
    for (const { path, ...after } of reads) {
      const progress = plans.progress(path);
      if (after.messages !== undefined)
        progress.messagesAfter = advance(after.messages, storedTimes(messagesByPath.get(path)));
      if (after.notes !== undefined) progress.notesAfter = advance(after.notes, storedTimes(notesByPath.get(path)));
    }
    this.#publish({ messages: [...closedCards, ...cards, ...messages, ...leadUp], notes });
    await this.readTurnHealth(reads.map(({ path }) => path));
  }

  /** A scan can miss a node that is being written, so a missing card is asked for by its path before it is given up. */
  async #dropDeletedCards(reads: readonly ConversationRead[], found: readonly ChatMessage[]): Promise<void> {
    const foundIds = new Set(found.map(({ id }) => id));
    const expected = reads.flatMap(({ cards, openCards }) => (cards === undefined ? [] : openCards));
    for (const { id, path, conversationPath } of expected.filter((card) => !foundIds.has(card.id))) {
      const isGone = (await this.#db.sql.run('node', [path])).length === 0;
      if (isGone) this.#db.plans.removeMessages(conversationPath, new Set([id]));
    }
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
      const ordered = cardsByPath.get(note.conversationPath) ?? [];
      const index = ordered.findIndex(({ id }) => id === note.cardId);
      const [closed, next] = [ordered[index], ordered[index + 1]];
      if (!closed || !next || !isOpenCard(next)) continue;
      cursors.set(note.conversationPath, Math.min(closed.storedAt, cursors.get(note.conversationPath) ?? Infinity));
    }
    return this.#db.conversations.inbox.messagesSince(cursors);
  }
}
