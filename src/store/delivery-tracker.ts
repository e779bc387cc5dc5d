import type { ChatMessage } from '../domain/message.ts';
import { retryDelay, sleep } from '../raisin/delays.ts';
import { isStoredAs, readDelivery } from '../raisin/outgoing.ts';
import type { Database } from './database.ts';
import type { Letter } from './letter.ts';
import type { UnsentLetters } from './unsent-letters.ts';

/** Follows a letter from our outbox on the server to its copy in the conversation. */
export class DeliveryTracker {
  readonly #db: Database;
  readonly #unsent: UnsentLetters;

  constructor(db: Database, unsent: UnsentLetters) {
    this.#db = db;
    this.#unsent = unsent;
    db.sync.messageListeners.add((messages) => this.#noteCopies(messages));
  }

  /** Settles a letter by what the server holds under its id. False when it holds nothing. */
  async adopt(letter: Letter): Promise<boolean> {
    const delivery = await readDelivery(this.#db, letter.clientId);
    if (!delivery) return false;
    if (isStoredAs(letter.content, delivery.content)) void this.follow(letter, delivery.status === 'delivered');
    else this.#unsent.giveWay(letter);
    return true;
  }

  async settleRival(letter: Letter): Promise<void> {
    const delivery = await readDelivery(this.#db, letter.clientId).catch(() => undefined);
    if (letter.isStock || isStoredAs(letter.content, delivery?.content)) this.#unsent.forget(letter);
    else this.#unsent.holdBack(letter);
  }

  /** For a letter that the server has taken. */
  async follow(letter: Letter, isDelivered = false): Promise<void> {
    const { sync, timings, closed, environment } = this.#db;
    const isAwaited = (): boolean => this.#unsent.find(letter.clientId)?.state === 'accepted' && !closed.aborted;
    const deadline = environment.now() + timings.confirmation;
    this.#unsent.update(letter, 'accepted');
    if (isDelivered) await sync.refreshQuietly(letter.conversationPath);
    for (let round = 2; !isDelivered && isAwaited() && environment.now() < deadline; round++) {
      await sleep(retryDelay(timings.retry, round), closed);
      if (isAwaited()) await sync.refreshQuietly(letter.conversationPath);
    }
    if (!isAwaited()) return;
    const delivery = await readDelivery(this.#db, letter.clientId).catch(() => undefined);
    if (delivery?.status === 'delivered') return this.#checkCopy(letter);
    if (delivery?.status === 'failed')
      return this.#unsent.takeBack(letter, `The server could not deliver it: ${delivery.failureReason}.`);
    this.#unsent.update(
      letter,
      'accepted',
      'The server has this message but has not delivered it. It may be busy, or the recipient may not exist.',
    );
  }

  #noteCopies(messages: readonly ChatMessage[]): void {
    for (const entry of this.#unsent.all()) {
      const copy = messages.find((message) => message.clientId === entry.clientId);
      if (copy && (entry.state === 'accepted' || isStoredAs(entry.content, copy.content))) this.#finish(entry);
      else if (copy && entry.state === 'failed') this.#unsent.giveWay(entry);
    }
  }

  /** RaisinDB 0.1.16 marks a message delivered even when it failed to store the copies. */
  async #checkCopy(letter: Letter): Promise<void> {
    const { conversationPath, after } = letter;
    const since = await this.#db.conversations.getMessagesSince(conversationPath, after - 1).catch(() => undefined);
    if (since?.some(({ clientId }) => clientId === letter.clientId)) this.#finish(letter);
    else if (since) this.#unsent.takeBack(letter, 'The server took this message, but it is not in the conversation.');
    else this.#unsent.update(letter, 'accepted', 'The server has this message, but its delivery could not be checked.');
  }

  #finish({ clientId, conversationPath, create }: Letter): void {
    if (!this.#unsent.find(clientId)) return;
    this.#unsent.discard(clientId);
    if (create) void this.#nameConversation(conversationPath, create.subject).catch(() => undefined);
  }

  /** Where users may not create conversations, the delivery did, without our title. */
  async #nameConversation(path: string, title: string | undefined): Promise<void> {
    const { conversations, list } = this.#db;
    if (title && !(await conversations.open(path))?.title) await list.rename(path, title);
  }
}
