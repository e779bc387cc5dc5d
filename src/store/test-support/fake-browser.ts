import { randomUuid } from '../../raisin/client.ts';
import { parseConfig } from '../../raisin/config.ts';
import { DEFAULT_TIMINGS } from '../../raisin/timings.ts';
import { Database } from '../database.ts';
import type { Environment, TabMessage } from '../environment.ts';
import { LocalData } from '../local-data.ts';
import { Session } from '../session.ts';

export function memoryStorage(): Storage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  };
}

/** One browser profile: its tabs share storage, messages and claims. */
export function fakeBrowser(url: string, overrides: Partial<Environment> = {}) {
  const storage = memoryStorage();
  const claims = new Set<string>();
  const listeners = new Map<(message: TabMessage) => void, object>();
  const config = parseConfig({ repository: 'demo' }, url);

  function openTab() {
    const closing = new AbortController();
    const tabs = {
      post(message: TabMessage) {
        for (const [listener, owner] of listeners) if (owner !== tabs) setImmediate(listener, structuredClone(message));
      },
      listen(listener) {
        listeners.set(listener, tabs);
        closing.signal.addEventListener('abort', () => listeners.delete(listener));
        return () => listeners.delete(listener);
      },
      claim: async (key: string) => claims.size < claims.add(key).size,
    };
    const send = overrides.fetch ?? fetch;
    const session = new Session(config, {
      createSocket: (address) => new WebSocket(address),
      // A closed page runs no more code: it writes nothing, and its requests never come back.
      data: new LocalData(() => (closing.signal.aborted ? memoryStorage() : storage)),
      tabs,
      onWake: () => () => undefined,
      onLeave: () => () => undefined,
      firstPaint: Promise.resolve(),
      now: () => Date.now(),
      newId: randomUuid,
      timings: DEFAULT_TIMINGS,
      ...overrides,
      fetch: (input, init) => (closing.signal.aborted ? new Promise(() => undefined) : send(input, init)),
    });
    return { session, closing };
  }

  /** A tab with the console running in it. It signs in unless the browser has a session. */
  async function connect({ email, password }: { email: string; password: string }) {
    const { session, closing } = openTab();
    if (!session.state.getState().user) await session.signIn({ email, password });
    const db = new Database(session, session.state.getState().user as never);
    const close = () => {
      db.close();
      closing.abort();
    };
    return { db, session, close };
  }

  return { openTab, connect, storage };
}

export const QUICK_TIMINGS = {
  ...DEFAULT_TIMINGS,
  retry: 10,
  streamSilence: 1500,
  streamWait: 100,
  streamLinger: 30,
  heartbeat: 1000,
  socketReply: 2000,
  poll: 60,
  overlap: 100,
  confirmation: 400,
};
