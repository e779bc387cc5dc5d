import { createStore, type StoreApi } from 'zustand/vanilla';
import type { ChatMessage, UnsentMessage } from '../domain/message.ts';
import { agentNameOf } from '../domain/paths.ts';
import { retryDelay, sleep, waitAtMost } from '../raisin/delays.ts';
import { messageOf } from '../raisin/errors.ts';
import { createConversation, postMessage, readDelivery } from '../raisin/outgoing.ts';
import type { Database } from './database.ts';
import { isStillDue, type Letter, letterSchema } from './letter.ts';
import type { LocalData } from './local-data.ts';
import { perDatabase } from './per-database.ts';
import { rereadManualPlans } from './plan-details.ts';

const OVERTAKEN = 'The plan had already moved on, so this was not sent.';
const DROPPED = 'The server took this message, but it is not in the conversation.';

export type OutboxEntry = Letter & UnsentMessage;

/** Our messages from Enter until their stored copy is seen. They survive a reload, and a retry reuses their id. */
class Outbox {
  readonly state: StoreApi<readonly OutboxEntry[]> = createStore<readonly OutboxEntry[]>(() => []);
  readonly #db: Database;
  readonly #data: LocalData;
  readonly #lastPosts = new Map<string, Promise<void>>();

  constructor(db: Database) {
    this.#db = db;
    this.#data = db.data.within('unsent');
    db.sync.messageListeners.add((messages) => this.#noteDelivered(messages));
    // What an earlier page left may or may not have reached the server.
    for (const letter of this.#data.values(letterSchema).sort((a, b) => a.after - b.after)) {
      this.#put(letter, 'sending');
      const onAbsent = (): void =>
        this.#update(letter, 'failed', 'It had not reached the server when the page closed.');
      this.#checkStored(letter, onAbsent).catch((error) => this.#update(letter, 'failed', messageOf(error)));
    }
  }

  /** Resolves when the server has it or it has failed; the entry says which. */
  async send(letter: Letter): Promise<void> {
    const { clientId, conversationPath } = letter;
    const earlier = this.find(clientId);
    if (earlier && earlier.state !== 'failed') return;
    // Whatever starts the same step has the same id, and must not write over text that is still unsent.
    if (earlier && earlier.content !== letter.content)
      this.#giveWay(earlier, earlier.isStock ? OVERTAKEN : earlier.problem);
    this.#put(letter, 'sending');
    // Requests can overtake each other, and the agent must read the messages in the order they were written.
    const posting = Promise.resolve(this.#lastPosts.get(conversationPath)).then(() => this.#post(letter));
    this.#lastPosts.set(conversationPath, posting);
    await posting;
    if (this.#lastPosts.get(conversationPath) === posting) this.#lastPosts.delete(conversationPath);
  }

  async #post(letter: Letter): Promise<void> {
    const { clientId, conversationPath, recipientId, create } = letter;
    const { sync, list, plans, timings } = this.#db;
    try {
      if (create) list.apply(conversationPath, await createConversation(this.#db, conversationPath, create));
      const mayMovePlan = !create && agentNameOf(recipientId) !== undefined;
      if (mayMovePlan) await this.#awaitPlans();
      const listening = Promise.all(sync.viewersOf(conversationPath).map((viewer) => viewer.whenListening()));
      await Promise.all([waitAtMost(timings.streamWait, listening), mayMovePlan && sync.refresh(conversationPath)]);
      if (letter.situation !== undefined) await rereadManualPlans(this.#db, conversationPath);
      if (!this.find(clientId)) return;
      // An earlier try of this very message may be what moved the plan.
      if (mayMovePlan && !isStillDue(letter, plans)) await this.#checkStored(letter, () => this.#giveWay(letter));
      else if (await postMessage(this.#db, letter)) void this.#awaitDelivery(letter);
      else await this.#checkStored(letter, () => this.#giveWay(letter));
    } catch (error) {
      this.#update(letter, 'failed', messageOf(error));
    }
  }

  async retry(clientId: string): Promise<void> {
    const entry = this.find(clientId);
    if (entry) await this.send(entry);
  }

  /** Keeps a message unsent, under a new id, for the operator to decide on. */
  holdBack(letter: Letter, problem = OVERTAKEN): void {
    this.#put({ ...letter, clientId: this.#db.newId() }, 'failed', problem);
  }

  find(clientId: string): OutboxEntry | undefined {
    return this.state.getState().find((entry) => entry.clientId === clientId);
  }

  discard(clientId: string): void {
    this.#data.remove(clientId);
    this.state.setState((entries) => entries.filter((entry) => entry.clientId !== clientId), true);
  }

  #noteDelivered(messages: readonly ChatMessage[]): void {
    for (const entry of this.state.getState()) {
      const copy = messages.find((message) => message.clientId === entry.clientId);
      if (copy && (copy.content === entry.content || entry.state === 'accepted')) this.#finish(entry);
      else if (copy && entry.state === 'failed') this.#giveWay(entry);
    }
  }

  async #checkStored(letter: Letter, onAbsent: () => void): Promise<void> {
    const delivery = await readDelivery(this.#db, letter.clientId);
    // The server respells a text that is nothing but a date.
    const isOurs =
      delivery?.content === letter.content || Date.parse(delivery?.content ?? '') === Date.parse(letter.content);
    if (!delivery) onAbsent();
    else if (!isOurs) this.#giveWay(letter);
    else void this.#awaitDelivery(letter, delivery.status === 'delivered');
  }

  async #awaitDelivery(letter: Letter, isDelivered = false): Promise<void> {
    const { sync, timings, closed, environment } = this.#db;
    const isAwaited = (): boolean => this.find(letter.clientId)?.state === 'accepted' && !closed.aborted;
    const deadline = environment.now() + timings.confirmation;
    this.#update(letter, 'accepted');
    if (isDelivered) await sync.refreshQuietly(letter.conversationPath);
    for (let round = 2; !isDelivered && isAwaited() && environment.now() < deadline; round++) {
      await sleep(retryDelay(timings.retry, round), closed);
      if (isAwaited()) await sync.refreshQuietly(letter.conversationPath);
    }
    if (!isAwaited()) return;
    const delivery = await readDelivery(this.#db, letter.clientId).catch(() => undefined);
    if (delivery?.status === 'delivered') return this.#checkCopy(letter);
    if (delivery?.status === 'failed')
      return this.#giveWay(letter, `The server could not deliver it: ${delivery.failureReason}.`);
    this.#update(
      letter,
      'accepted',
      'The server has this message but has not delivered it. It may be busy, or the recipient may not exist.',
    );
  }

  /** Until the open plans are known, nobody can tell what a message would set off. */
  async #awaitPlans(): Promise<void> {
    const { state, catchUp } = this.#db.sync;
    if (!state.getState().hasLoaded) await catchUp();
    if (!state.getState().hasLoaded) throw new Error(state.getState().problem);
  }

  /** RaisinDB 0.1.16 marks a message delivered even when it failed to store the copies. */
  async #checkCopy(letter: Letter): Promise<void> {
    const { conversationPath, after } = letter;
    const since = await this.#db.conversations.getMessagesSince(conversationPath, after - 1).catch(() => undefined);
    if (since?.some(({ clientId }) => clientId === letter.clientId)) this.#finish(letter);
    else if (since) this.#giveWay(letter, DROPPED);
    else this.#update(letter, 'accepted', 'The server has this message, but its delivery could not be checked.');
  }

  #finish({ clientId, conversationPath, create }: Letter): void {
    if (!this.find(clientId)) return;
    this.discard(clientId);
    if (create) void this.#nameConversation(conversationPath, create.subject).catch(() => undefined);
  }

  /** Where users may not create conversations, the delivery did, without our title. */
  async #nameConversation(path: string, title: string | undefined): Promise<void> {
    const { conversations, list } = this.#db;
    if (title && !(await conversations.open(path))?.title) await list.rename(path, title);
  }

  /** This id is used up, as when another message took this step. Only a button's text is then dropped. */
  #giveWay(letter: Letter, problem = OVERTAKEN): void {
    if (!this.find(letter.clientId)) return;
    this.discard(letter.clientId);
    if (!letter.isStock || problem !== OVERTAKEN) this.holdBack(letter, problem);
    void this.#db.sync.refreshQuietly(letter.conversationPath);
  }

  #update(letter: Letter, state: UnsentMessage['state'], problem?: string): void {
    if (this.find(letter.clientId) && !this.#db.closed.aborted) this.#put(letter, state, problem);
  }

  #put(letter: Letter, state: UnsentMessage['state'], problem?: string): void {
    const entry = { ...letter, state, problem };
    const isKnown = this.find(letter.clientId) !== undefined;
    if (!isKnown) this.#data.set(letter.clientId, letter);
    const replace = (other: OutboxEntry): OutboxEntry => (other.clientId === letter.clientId ? entry : other);
    this.state.setState((entries) => (isKnown ? entries.map(replace) : [...entries, entry]), true);
  }
}

export const outboxOf = perDatabase((db) => new Outbox(db));
