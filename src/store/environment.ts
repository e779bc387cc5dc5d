import type { Timings } from '../raisin/timings.ts';
import type { LocalData } from './local-data.ts';

export type TabMessage =
  | { type: 'session'; scope: string; session: unknown; reason?: string }
  | { type: 'settings'; settings: unknown }
  | { type: 'stream-claimed'; id: string; at: number }
  | { type: 'stream-released'; id: string };

/** The other tabs of this origin. */
export interface Tabs {
  post(message: TabMessage): void;
  listen(listener: (message: TabMessage) => void): () => void;
  /** True for exactly one of the tabs that ever ask with this key. */
  claim(key: string): Promise<boolean>;
}

/** Everything that the stores take from outside, so that tests can run them anywhere. */
export interface Environment {
  fetch: typeof fetch;
  createSocket: (url: string) => WebSocket;
  data: LocalData;
  tabs: Tabs;
  /** Calls back when the tab may have missed something: it is shown again, or back online. */
  onWake: (listener: () => void) => () => void;
  /** Calls back when the page is about to go. */
  onLeave: (listener: () => void) => () => void;
  /** What the first screen can do without waits for this. */
  firstPaint: Promise<void>;
  now: () => number;
  newId: () => string;
  timings: Timings;
  pageOrigin?: string;
}
