import { agentNameOf } from '../domain/paths.ts';
import { messageOf } from '../raisin/errors.ts';
import { createConversation, postMessage } from '../raisin/outgoing.ts';
import type { Database } from './database.ts';
import { DeliveryTracker } from './delivery-tracker.ts';
import { asNextStep, isStillDue, type Letter, nextInstant } from './letter.ts';
import { perDatabase } from './per-database.ts';
import { rereadManualPlans } from './plan-details.ts';
import { awaitTurnEnd, interruptionBefore, isBehindOwnMessage, mustWait } from './turn-wait.ts';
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
    for (const letter of this.unsent.all()) void this.#attempt(letter, () => this.#resume(letter));
    for (const letter of this.unsent.rivals.splice(0)) void this.#tracker.settleRival(letter);
  }

  /** Resolves when the server has it or it has failed; `unsent` says which. */
  async send(letter: Letter): Promise<void> {
    const { clientId, conversationPath } = letter;
    const earlier = this.unsent.find(clientId);
    if (earlier && earlier.state !== 'failed') return;
    // Whatever starts the same step has the same id, and must not write over text that is still unsent.
    if (earlier && earlier.content !== letter.content) this.unsent.giveWay(earlier, earlier.problem);
    this.unsent.add(letter);
    // Requests can overtake each other, and the agent must read the messages in the order they were written.
    const posting = Promise.resolve(this.#lastPosts.get(conversationPath)).then(() =>
      this.#attempt(letter, () => this.#post(letter, earlier !== undefined)),
    );
    this.#lastPosts.set(conversationPath, posting);
    await posting;
    if (this.#lastPosts.get(conversationPath) === posting) this.#lastPosts.delete(conversationPath);
  }

  async retry(clientId: string): Promise<void> {
    const letter = this.unsent.find(clientId);
    if (letter) await this.send(letter);
  }

  async #post(letter: Letter, isRetry: boolean): Promise<void> {
    const { conversationPath, recipientId, create } = letter;
    const { list, plans } = this.#db;
    if (isRetry && (await this.#tracker.adopt(letter))) return;
    const isFirst = create && plans.messages(conversationPath).length === 0 && !isBehindOwnMessage(this.unsent, letter);
    if (isFirst) list.apply(conversationPath, await createConversation(this.#db, conversationPath, create));
    if (isFirst || agentNameOf(recipientId) === undefined) {
      await this.#db.sync.whenListening(conversationPath);
      return this.#insert(letter);
    }
    await this.#catchUp(letter);
    while (this.unsent.find(letter.clientId) && !this.#db.closed.aborted && mustWait(this.#db, this.unsent, letter)) {
      this.unsent.markWaiting(conversationPath);
      await awaitTurnEnd(this.#db, this.unsent, letter);
      await this.#catchUp(letter);
    }
    await this.#postIfDue(letter);
  }

  async #postIfDue(letter: Letter): Promise<void> {
    const { plans, closed } = this.#db;
    if (!this.unsent.find(letter.clientId) || closed.aborted) return;
    const isFree = letter.situation === undefined;
    if (isFree && !this.unsent.isKept(letter.clientId)) return this.unsent.discard(letter.clientId);
    const interruption = isFree && interruptionBefore(this.#db, letter);
    const step = asNextStep(this.#db, letter);
    if (interruption) this.unsent.takeBack(letter, interruption);
    else if (step && !this.unsent.find(step.clientId)) {
      this.unsent.discard(letter.clientId);
      this.unsent.put(step, 'sending');
      await this.#attempt(step, () => this.#insert(step));
    } else if (isStillDue(letter, plans)) {
      await this.#insert({ ...letter, after: nextInstant(plans, letter.conversationPath) });
    } else await this.#yield(letter);
  }

  async #insert(letter: Letter): Promise<void> {
    if (!this.unsent.find(letter.clientId)) return;
    this.unsent.update(letter, 'sending');
    if (await postMessage(this.#db, letter)) void this.#tracker.follow(letter);
    else await this.#yield(letter);
  }

  /** This very message, sent by another tab or in an earlier try, may be what took the id or moved the plan. */
  async #yield(letter: Letter): Promise<void> {
    if (!(await this.#tracker.adopt(letter))) this.unsent.giveWay(letter);
  }

  /** What an earlier page left may or may not have reached the server. */
  async #resume(letter: Letter): Promise<void> {
    if (!(await this.#tracker.adopt(letter)))
      this.unsent.doubt(letter, 'It had not reached the server when this page opened.');
  }

  #attempt(letter: Letter, work: () => Promise<void>): Promise<void> {
    return work().catch((error: unknown) => this.unsent.doubt(letter, messageOf(error)));
  }

  async #catchUp({ conversationPath, situation }: Letter): Promise<void> {
    await this.#awaitPlans();
    await Promise.all([this.#db.sync.whenListening(conversationPath), this.#db.sync.refresh(conversationPath)]);
    if (situation !== undefined) await rereadManualPlans(this.#db, conversationPath);
  }

  /** Until the open plans are known, nobody can tell what a message would set off. */
  async #awaitPlans(): Promise<void> {
    const { state, catchUp } = this.#db.sync;
    if (!state.getState().hasLoaded) await catchUp();
    if (!state.getState().hasLoaded) throw new Error(state.getState().problem);
  }
}

export const outboxOf = perDatabase((db) => new Outbox(db));
