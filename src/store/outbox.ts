import { agentNameOf } from '../domain/paths.ts';
import { waitAtMost } from '../raisin/delays.ts';
import { messageOf } from '../raisin/errors.ts';
import { createConversation, postMessage } from '../raisin/outgoing.ts';
import type { Database } from './database.ts';
import { DeliveryTracker } from './delivery-tracker.ts';
import { isStillDue, type Letter } from './letter.ts';
import { perDatabase } from './per-database.ts';
import { rereadManualPlans } from './plan-details.ts';
import { UnsentLetters } from './unsent-letters.ts';

/** Posts letters in order, each only while it would still do what the operator meant. A retry reuses the id. */
class Outbox {
  readonly unsent: UnsentLetters;
  readonly #db: Database;
  readonly #tracker: DeliveryTracker;
  readonly #lastPosts = new Map<string, Promise<void>>();

  constructor(db: Database) {
    this.#db = db;
    this.unsent = new UnsentLetters(db);
    this.#tracker = new DeliveryTracker(db, this.unsent);
    for (const letter of this.unsent.all()) void this.#resume(letter);
  }

  /** Resolves when the server has it or it has failed; `unsent` says which. */
  async send(letter: Letter): Promise<void> {
    const { clientId, conversationPath } = letter;
    const earlier = this.unsent.find(clientId);
    if (earlier && earlier.state !== 'failed') return;
    // Whatever starts the same step has the same id, and must not write over text that is still unsent.
    if (earlier && earlier.content !== letter.content) this.unsent.giveWay(earlier, earlier.problem);
    this.unsent.put(letter, 'sending');
    // Requests can overtake each other, and the agent must read the messages in the order they were written.
    const posting = Promise.resolve(this.#lastPosts.get(conversationPath))
      .then(() => this.#post(letter))
      .catch((error: unknown) => this.unsent.doubt(letter, messageOf(error)));
    this.#lastPosts.set(conversationPath, posting);
    await posting;
    if (this.#lastPosts.get(conversationPath) === posting) this.#lastPosts.delete(conversationPath);
  }

  async retry(clientId: string): Promise<void> {
    const letter = this.unsent.find(clientId);
    if (letter) await this.send(letter);
  }

  async #post(letter: Letter): Promise<void> {
    const { clientId, conversationPath, recipientId, create } = letter;
    const { sync, list, plans, timings } = this.#db;
    if (create) list.apply(conversationPath, await createConversation(this.#db, conversationPath, create));
    const mayMovePlan = !create && agentNameOf(recipientId) !== undefined;
    if (mayMovePlan) await this.#awaitPlans();
    const listening = Promise.all(sync.viewersOf(conversationPath).map((viewer) => viewer.whenListening()));
    await Promise.all([waitAtMost(timings.streamWait, listening), mayMovePlan && sync.refresh(conversationPath)]);
    if (letter.situation !== undefined) await rereadManualPlans(this.#db, conversationPath);
    if (!this.unsent.find(clientId)) return;
    const isDue = !mayMovePlan || isStillDue(letter, plans);
    if (isDue && (await postMessage(this.#db, letter))) void this.#tracker.follow(letter);
    // An earlier try of this very message may be what took the id, or moved the plan.
    else if (!(await this.#tracker.adopt(letter))) this.unsent.giveWay(letter);
  }

  /** What an earlier page left may or may not have reached the server. */
  async #resume(letter: Letter): Promise<void> {
    try {
      if (!(await this.#tracker.adopt(letter)))
        this.unsent.doubt(letter, 'It had not reached the server when the page closed.');
    } catch (error) {
      this.unsent.doubt(letter, messageOf(error));
    }
  }

  /** Until the open plans are known, nobody can tell what a message would set off. */
  async #awaitPlans(): Promise<void> {
    const { state, catchUp } = this.#db.sync;
    if (!state.getState().hasLoaded) await catchUp();
    if (!state.getState().hasLoaded) throw new Error(state.getState().problem);
  }
}

export const outboxOf = perDatabase((db) => new Outbox(db));
