import { createStore, type StoreApi } from 'zustand/vanilla';
import type { UnsentMessage } from '../domain/message.ts';
import type { Database } from './database.ts';
import { type Letter, letterSchema, nextInstant } from './letter.ts';
import type { LocalData } from './local-data.ts';

const OVERTAKEN = 'A plan had appeared or had already moved on, so this was not sent.';

const keyOf = ({ ownId, clientId }: Letter): string => ownId ?? clientId;

export type UnsentLetter = Letter & UnsentMessage;

/** Our messages from Enter until their stored copy is seen. They survive a reload. */
export class UnsentLetters {
  readonly state: StoreApi<readonly UnsentLetter[]> = createStore<readonly UnsentLetter[]>(() => []);
  /** Left by other pages under a step's id that a letter in `state` has too. At most one of them was sent. */
  readonly rivals: Letter[] = [];
  readonly #db: Database;
  readonly #data: LocalData;

  constructor(db: Database) {
    this.#db = db;
    this.#data = db.data.within('unsent');
    for (const letter of this.#data.values(letterSchema).sort((a, b) => a.after - b.after)) {
      if (this.find(letter.clientId)) this.rivals.push(letter);
      else this.put(letter, 'sending');
    }
  }

  all(): readonly UnsentLetter[] {
    return this.state.getState();
  }

  find(clientId: string): UnsentLetter | undefined {
    return this.all().find((entry) => entry.clientId === clientId);
  }

  /** False once another tab has sent or discarded it. */
  isKept(clientId: string): boolean {
    return this.#data.keys().includes(clientId);
  }

  add(letter: Letter): void {
    const isBehind = this.#of(letter.conversationPath).some(({ state }) => state === 'waiting');
    this.put(letter, isBehind ? 'waiting' : 'sending');
  }

  /** Letters go out in order, so when one waits, all that follow it do. */
  markWaiting(conversationPath: string): void {
    for (const entry of this.#of(conversationPath)) if (entry.state === 'sending') this.update(entry, 'waiting');
  }

  /** Resolves when no letter to this conversation is between the browser and the server. */
  whenNoneInFlight(conversationPath: string): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.#of(conversationPath).some(({ state }) => state === 'sending')) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.state.subscribe(check);
      check();
    });
  }

  put(letter: Letter, state: UnsentMessage['state'], problem?: string): void {
    const entry = { ...letter, state, problem };
    const known = this.find(letter.clientId);
    if (!known || keyOf(known) !== keyOf(letter)) {
      this.#data.set(keyOf(letter), letter);
      if (known) this.forget(known);
    }
    const replace = (other: UnsentLetter): UnsentLetter => (other.clientId === letter.clientId ? entry : other);
    this.state.setState((entries) => (known ? entries.map(replace) : [...entries, entry]), true);
  }

  /** Like `put`, but it does not bring back a letter that has been discarded. */
  update(letter: Letter, state: UnsentMessage['state'], problem?: string): void {
    if (this.find(letter.clientId) && !this.#db.closed.aborted) this.put(letter, state, problem);
  }

  /** For a letter that may or may not have reached the server. */
  doubt(letter: Letter, cause: string): void {
    this.update(letter, 'failed', `Not confirmed as sent. ${cause}`);
  }

  discard(clientId: string): void {
    const known = this.find(clientId);
    if (known) this.forget(known);
    this.state.setState((entries) => entries.filter((entry) => entry.clientId !== clientId), true);
  }

  /** Takes it out of the browser's storage. */
  forget(letter: Letter): void {
    this.#data.remove(keyOf(letter));
  }

  /** Keeps a message unsent, under an unused id, for the operator to decide on. */
  holdBack(letter: Letter, problem = OVERTAKEN): void {
    // Typed text outlives the step it was written for, and can be sent once it would move no plan.
    const situation = letter.isStock ? letter.situation : undefined;
    const after = nextInstant(this.#db.plans, letter.conversationPath);
    const clientId = letter.ownId ?? this.#db.newId();
    this.put({ ...letter, stake: '', situation, after, clientId, ownId: undefined }, 'failed', problem);
  }

  /** Its id is used up and its message will not arrive. */
  takeBack(letter: Letter, problem?: string): void {
    if (this.#release(letter)) this.holdBack(letter, problem);
  }

  /** Another message has taken its step. Typed text is kept, and a button's text is dropped. */
  giveWay(letter: Letter, problem?: string): void {
    if (letter.isStock) this.#release(letter);
    else this.takeBack(letter, problem);
  }

  #of(conversationPath: string): UnsentLetter[] {
    return this.all().filter((entry) => entry.conversationPath === conversationPath);
  }

  #release({ clientId, conversationPath }: Letter): boolean {
    if (!this.find(clientId)) return false;
    this.discard(clientId);
    void this.#db.sync.refreshQuietly(conversationPath);
    return true;
  }
}
