import { randomUuid } from '../raisin/client.ts';
import { sleep } from '../raisin/delays.ts';
import { DEFAULT_TIMINGS } from '../raisin/timings.ts';
import type { Environment, Tabs } from './environment.ts';
import { fetchInWorker } from './fetch-in-worker.ts';
import { LocalData } from './local-data.ts';

const CLAIMS = 'claims';
const CLAIM_LIFE_MS = 31 * 24 * 3600_000;
const ELECTION_MS = 400;

/** Plain http has no Web Locks, but adding a key to IndexedDB succeeds for one tab only, and is remembered. */
function claimInDatabase(key: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('countersign', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(CLAIMS);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(CLAIMS, 'readwrite');
      const claims = transaction.objectStore(CLAIMS);
      claims.add(Date.now(), key);
      const scan = claims.openCursor();
      scan.onsuccess = () => {
        if (scan.result && scan.result.value < Date.now() - CLAIM_LIFE_MS) scan.result.delete();
        scan.result?.continue();
      };
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () =>
        transaction.error?.name === 'ConstraintError' ? resolve(false) : reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Where storage is blocked or full, tabs bid aloud and the earliest bid wins. */
function createElection(): (key: string) => Promise<boolean> {
  const channel = new BroadcastChannel('countersign-claims');
  const lowestBids = new Map<string, string>();
  const record = (key: string, bid: string): void => {
    if (bid <= (lowestBids.get(key) ?? bid)) lowestBids.set(key, bid);
  };
  channel.onmessage = ({ data }) => record(data.key, data.bid);
  return async (key) => {
    const bid = `${Date.now()} ${randomUuid()}`;
    record(key, bid);
    channel.postMessage({ key, bid });
    await sleep(ELECTION_MS);
    return lowestBids.get(key) === bid;
  };
}

function browserTabs(): Tabs {
  const channel = new BroadcastChannel('countersign');
  const elect = createElection();
  return {
    post: (message) => channel.postMessage(message),
    listen(listener) {
      const onMessage = ({ data }: MessageEvent): void => listener(data);
      channel.addEventListener('message', onMessage);
      return () => channel.removeEventListener('message', onMessage);
    },
    claim: (key) => claimInDatabase(key).catch(() => elect(key)),
  };
}

function onWake(listener: () => void): () => void {
  const removal = new AbortController();
  const wakeIfVisible = (): void => {
    if (!document.hidden) listener();
  };
  document.addEventListener('visibilitychange', wakeIfVisible, removal);
  window.addEventListener('online', listener, removal);
  // A read now fails, which is how the screen learns that it is cut off.
  window.addEventListener('offline', listener, removal);
  return () => removal.abort();
}

function onLeave(listener: () => void): () => void {
  window.addEventListener('pagehide', listener);
  return () => window.removeEventListener('pagehide', listener);
}

export function browserEnvironment(firstPaint: Promise<void>): Environment {
  return {
    fetch: (url, init = {}) => (String(url).endsWith('/events') ? fetchInWorker(String(url), init) : fetch(url, init)),
    createSocket: (url) => new WebSocket(url),
    data: new LocalData(() => localStorage),
    tabs: browserTabs(),
    onWake,
    onLeave,
    firstPaint,
    now: () => Date.now(),
    newId: randomUuid,
    timings: DEFAULT_TIMINGS,
    pageOrigin: location.origin,
  };
}
