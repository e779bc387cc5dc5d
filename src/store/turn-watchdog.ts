import { retryDelay } from '../raisin/delays.ts';

const SETTLE_ROUNDS = 8;

export interface WatchdogOptions {
  now: () => number;
  streamingTimeoutMs: number;
  watchdogIntervalMs: number;
  retryMs: number;
  /** A delta read, with the turn's health. */
  reread: () => void;
  onQuiet: () => void;
}

/** `settling`: the turn has ended, but what it produced has not been delivered yet. */
export type WatchMode = 'running' | 'settling' | 'off';

/** The stream can go silent or lose its last event, so no state waits on it alone. */
export class TurnWatchdog {
  /** A running turn has shown no life for the whole timeout. */
  isQuiet = false;
  readonly #options: WatchdogOptions;
  #mode: WatchMode = 'off';
  #lastLifeAt: number;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: WatchdogOptions) {
    this.#options = options;
    this.#lastLifeAt = options.now();
  }

  /** It runs for every chunk, so it touches no timer unless the turn had gone quiet. */
  noteLife(agoMs = 0): void {
    const wasQuiet = this.isQuiet;
    this.#lastLifeAt = this.#options.now() - agoMs;
    this.isQuiet = this.#hasTimedOut();
    if (wasQuiet !== this.isQuiet) this.#schedule(1);
  }

  watch(mode: WatchMode): void {
    if (mode === this.#mode) return;
    this.#mode = mode;
    this.#schedule(1);
  }

  #silence(): number {
    return this.#options.now() - this.#lastLifeAt;
  }

  #hasTimedOut(): boolean {
    return this.#options.streamingTimeoutMs > 0 && this.#silence() >= this.#options.streamingTimeoutMs;
  }

  #schedule(round: number): void {
    const { streamingTimeoutMs, watchdogIntervalMs, retryMs, reread } = this.#options;
    clearTimeout(this.#timer);
    if (this.#mode === 'settling' && round <= SETTLE_ROUNDS) {
      const onRound = (): void => {
        this.#schedule(round + 1);
        reread();
      };
      this.#timer = setTimeout(onRound, retryDelay(retryMs, round));
    } else if (this.#mode === 'running' && !this.isQuiet) {
      const untilTimeout = streamingTimeoutMs > 0 ? streamingTimeoutMs - this.#silence() : Infinity;
      const delay = Math.min(watchdogIntervalMs || Infinity, untilTimeout);
      if (Number.isFinite(delay)) this.#timer = setTimeout(() => this.#check(), delay);
    }
  }

  #check(): void {
    const { watchdogIntervalMs, reread, onQuiet } = this.#options;
    this.isQuiet = this.#hasTimedOut();
    this.#schedule(1);
    // Text that is still flowing needs no second opinion.
    if (this.isQuiet || this.#silence() >= watchdogIntervalMs / 2) reread();
    if (this.isQuiet) onQuiet();
  }
}
