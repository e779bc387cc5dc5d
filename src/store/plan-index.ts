import { createStore } from 'zustand/vanilla';
import type { Agent, ExecutionMode } from '../domain/agent.ts';
import { mergeMessages } from '../domain/merge-messages.ts';
import type { ChatMessage } from '../domain/message.ts';
import { type Note, noteName } from '../domain/note.ts';
import type { PlanDetails, PlanProjection } from '../domain/plan.ts';
import { orderQueue, type QueueItem, queueItemsOf } from '../domain/queue.ts';
import type { Instant } from '../domain/time.ts';
import { NO_TURN, type TurnSignal, type TurnState, withSignal } from '../domain/turn.ts';
import { type ConversationWork, hasOpenWork, messagesThatMatter, NO_WORK, projectWork } from '../domain/work.ts';

// Settled conversations are kept for a while, so that a slow reply cannot bring back a card as it was.
const SETTLED_KEPT = 100;

/** How far a conversation has been read. */
export interface ReadProgress {
  messagesAfter?: Instant;
  /** Set once its earlier cards and its notes have been read. */
  notesAfter?: Instant;
}

interface Entry {
  messages: readonly ChatMessage[];
  notes: Map<string, Note>;
  details: Map<string, PlanDetails | 'unreadable'>;
  signalled: TurnState;
  progress: ReadProgress;
  work: ConversationWork;
  items: QueueItem[];
}

export interface PlanIndexState {
  queue: readonly QueueItem[];
  /** The conversations that the latest change touched. */
  changed: readonly string[];
}

export interface Findings {
  messages?: readonly ChatMessage[];
  notes?: readonly Note[];
  signals?: readonly (TurnSignal & { conversationPath: string })[];
}

export function groupByConversation<Item extends { conversationPath: string }>(
  items: readonly Item[],
): Map<string, Item[]> {
  return Map.groupBy(items, ({ conversationPath }) => conversationPath);
}

/** The plans, decisions and turn state of every conversation with open work, whatever history is loaded. */
export class PlanIndex {
  readonly state = createStore<PlanIndexState>(() => ({ queue: [], changed: [] }));
  readonly #entries = new Map<string, Entry>();
  readonly #settled = new Set<string>();
  readonly #pins = new Map<string, number>();
  #modes = new Map<string | undefined, ExecutionMode | undefined>();

  work(conversationPath: string): ConversationWork {
    return this.#entries.get(conversationPath)?.work ?? NO_WORK;
  }

  plan(conversationPath: string, key: string): PlanProjection | undefined {
    return this.work(conversationPath).plans.find((plan) => plan.key === key);
  }

  messages(conversationPath: string): readonly ChatMessage[] {
    return this.#entries.get(conversationPath)?.messages ?? [];
  }

  notes(conversationPath: string): Note[] {
    return [...(this.#entries.get(conversationPath)?.notes.values() ?? [])];
  }

  progress(conversationPath: string): ReadProgress {
    return this.#entry(conversationPath).progress;
  }

  /** Those with open work, and those on screen. */
  trackedPaths(): string[] {
    return [...this.#entries.keys()].filter((path) => !this.#settled.has(path));
  }

  /** Keeps a conversation tracked until the returned function is called. */
  pin(conversationPath: string): () => void {
    const count = (step: number): void => {
      const pins = (this.#pins.get(conversationPath) ?? 0) + step;
      if (pins > 0) this.#pins.set(conversationPath, pins);
      else this.#pins.delete(conversationPath);
      this.#file(conversationPath, this.#entry(conversationPath));
    };
    // It was not being followed, so its cursors may be far behind.
    if (this.#settled.has(conversationPath)) this.#entry(conversationPath).progress = {};
    count(1);
    return () => count(-1);
  }

  setAgents(agents: readonly Agent[]): void {
    if (agents.every(({ name, mode }) => this.#modes.get(name) === mode)) return;
    this.#modes = new Map(agents.map(({ name, mode }) => [name, mode]));
    this.#project([...this.#entries.keys()]);
  }

  add({ messages = [], notes = [], signals = [] }: Findings): void {
    const changed = new Set<string>();
    for (const [path, incoming] of groupByConversation(messages)) {
      const entry = this.#entry(path);
      const before = entry.messages;
      entry.messages = messagesThatMatter(mergeMessages(before, incoming));
      const isSame =
        entry.messages.length === before.length && entry.messages.every((kept, index) => kept === before[index]);
      if (!isSame) changed.add(path);
    }
    for (const note of notes) {
      const known = this.#entry(note.conversationPath).notes;
      if (!known.has(noteName(note))) changed.add(note.conversationPath);
      known.set(noteName(note), note);
    }
    for (const signal of signals) {
      const entry = this.#entry(signal.conversationPath);
      const signalled = withSignal(entry.signalled, signal);
      if (signalled !== entry.signalled) changed.add(signal.conversationPath);
      entry.signalled = signalled;
    }
    this.#project([...changed]);
  }

  setDetails({ conversationPath, planPath }: PlanProjection, details: PlanDetails | 'unreadable'): void {
    const known = this.#entry(conversationPath).details;
    if (JSON.stringify(known.get(planPath)) === JSON.stringify(details)) return;
    known.set(planPath, details);
    this.#project([conversationPath]);
  }

  /** With no ids, all of the conversation's messages. */
  removeMessages(conversationPath: string, ids?: ReadonlySet<string>): void {
    const entry = this.#entries.get(conversationPath);
    if (!entry) return;
    entry.messages = ids ? entry.messages.filter(({ id }) => !ids.has(id)) : [];
    this.#project([conversationPath]);
  }

  #entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (!entry) {
      entry = {
        messages: [],
        notes: new Map(),
        details: new Map(),
        signalled: NO_TURN,
        progress: {},
        work: NO_WORK,
        items: [],
      };
      this.#entries.set(path, entry);
    }
    return entry;
  }

  #project(changed: readonly string[]): void {
    if (changed.length === 0) return;
    const modeOf = (agentName: string | undefined): ExecutionMode | undefined => this.#modes.get(agentName);
    let touchesQueue = false;
    for (const path of changed) {
      const entry = this.#entry(path);
      const { messages, details, signalled, items } = entry;
      entry.work = projectWork({ messages, notes: this.notes(path), details, modeOf }, signalled);
      entry.items = queueItemsOf(entry.work);
      touchesQueue ||= items.length + entry.items.length > 0;
    }
    for (const path of changed) this.#file(path, this.#entry(path));
    const queue = touchesQueue
      ? orderQueue([...this.#entries.values()].flatMap((entry) => entry.items))
      : this.state.getState().queue;
    this.state.setState({ queue, changed });
  }

  #file(path: string, entry: Entry): void {
    this.#settled.delete(path);
    if (!hasOpenWork(entry.work) && !this.#pins.has(path)) this.#settled.add(path);
    for (const oldest of this.#settled) {
      if (this.#settled.size <= SETTLED_KEPT) break;
      this.#settled.delete(oldest);
      this.#entries.delete(oldest);
    }
  }
}
