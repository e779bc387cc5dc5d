import { createStore } from 'zustand/vanilla';
import { type ChatEvent, turnEndReason } from '../domain/chat-event.ts';
import type { TurnSignal } from '../domain/turn.ts';

const EVENTS_KEPT = 100_000;
const PUBLISH_MS = 200;

export interface EventLogSnapshot {
  events: readonly ChatEvent[];
  /** The first chunk of each run of chunks, and each end of a turn. */
  milestones: readonly TurnSignal[];
  dropped: number;
}

const isChunk = (event: ChatEvent | undefined): boolean =>
  event?.type === 'text_chunk' || event?.type === 'thought_chunk';

/** The raw events of one conversation, for the inspector. The server cannot replay them, so they last as long as the page. */
export class EventLog {
  readonly state = createStore<EventLogSnapshot>(() => ({ events: [], milestones: [], dropped: 0 }));
  #unpublished: ChatEvent[] = [];

  readonly add = (event: ChatEvent): void => {
    if (this.#unpublished.push(event) === 1) setTimeout(() => this.#publish(), PUBLISH_MS);
  };

  #publish(): void {
    const { events, milestones, dropped } = this.state.getState();
    const added = this.#unpublished;
    this.#unpublished = [];
    const reached = added.flatMap((event, index): TurnSignal[] => {
      const endReason = turnEndReason(event);
      const startsText = isChunk(event) && !isChunk(added[index - 1] ?? events.at(-1));
      return endReason !== undefined || startsText ? [{ at: event.at, endReason }] : [];
    });
    const all = events.concat(added);
    const excess = Math.max(0, all.length - EVENTS_KEPT);
    this.state.setState({
      events: excess > 0 ? all.slice(excess) : all,
      milestones: reached.length > 0 ? [...milestones, ...reached] : milestones,
      dropped: dropped + excess,
    });
  }
}
