import type { Environment, TabMessage } from './environment.ts';
import { perDatabase } from './per-database.ts';

// A browser allows six connections to a host over HTTP/1.1, for all its tabs together. Requests need the rest.
const MAX_STREAMS = 3;

interface Claim {
  at: number;
  /** Claims made after this one and not yet released. */
  newer: Set<string>;
  isGranted: boolean;
  onChange: (isGranted: boolean) => void;
}

/**
 * Rations event streams across tabs: the newest claims win, and an older one waits until they are released.
 * A conversation without a stream lacks only the preview, since stored messages come by WebSocket.
 */
class StreamSlots {
  readonly #environment: Environment;
  readonly #claims = new Map<string, Claim>();

  constructor(environment: Environment, closed: AbortSignal) {
    this.#environment = environment;
    closed.addEventListener(
      'abort',
      environment.tabs.listen((message) => this.#hear(message)),
    );
    const releaseAll = (): void => {
      for (const id of this.#claims.keys()) environment.tabs.post({ type: 'stream-released', id });
    };
    closed.addEventListener('abort', environment.onLeave(releaseAll));
  }

  /** A new claim is granted at once. Call the returned function to give it up. */
  claim(onChange: Claim['onChange']): () => void {
    const id = this.#environment.newId();
    const at = this.#environment.now();
    this.#announce({ type: 'stream-claimed', id, at });
    this.#claims.set(id, { at, newer: new Set(), isGranted: true, onChange });
    return () => {
      if (this.#claims.delete(id)) this.#announce({ type: 'stream-released', id });
    };
  }

  #announce(message: TabMessage): void {
    this.#environment.tabs.post(message);
    this.#hear(message);
  }

  #hear(message: TabMessage): void {
    for (const [id, claim] of this.#claims) {
      if (message.type === 'stream-released') claim.newer.delete(message.id);
      if (
        message.type === 'stream-claimed' &&
        (message.at > claim.at || (message.at === claim.at && message.id > id))
      ) {
        claim.newer.add(message.id);
      }
      const isGranted = claim.newer.size < MAX_STREAMS;
      if (isGranted === claim.isGranted) continue;
      claim.isGranted = isGranted;
      claim.onChange(isGranted);
    }
  }
}

export const streamSlotsOf = perDatabase((db) => new StreamSlots(db.environment, db.closed));
