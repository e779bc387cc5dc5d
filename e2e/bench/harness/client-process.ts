import type { ChatEvent } from '../../../src/domain/chat-event.ts';
import type { NoteBody } from '../../../src/domain/note.ts';
import { randomUuid } from '../../../src/raisin/client.ts';
import { parseConfig } from '../../../src/raisin/config.ts';
import { DEFAULT_TIMINGS } from '../../../src/raisin/timings.ts';
import { ConversationStore } from '../../../src/store/conversation-store.ts';
import { Database } from '../../../src/store/database.ts';
import { LocalData } from '../../../src/store/local-data.ts';
import { Session } from '../../../src/store/session.ts';
import { percentile } from './meter.ts';
import { serveRemote } from './remote.ts';

const BATCHES = 41;
const BATCH_SIZE = 1000;

/** The console's own client and stores, with no page around them. */
async function connect(address: string): Promise<Database> {
  const url = new URL(address).origin;
  const config = parseConfig(await (await fetch(`${url}/config.json`)).json(), url);
  const session = new Session(config, {
    fetch,
    createSocket: (socketUrl) => new WebSocket(socketUrl),
    data: new LocalData(() => undefined as never),
    tabs: { post: () => undefined, listen: () => () => undefined, claim: async () => true },
    onLeave: () => () => undefined,
    onWake: () => () => undefined,
    now: Date.now,
    newId: randomUuid,
    timings: DEFAULT_TIMINGS,
    firstPaint: Promise.resolve(),
  });
  if (!config.capabilities.demoLogin) throw new Error('The server offers no demo account.');
  await session.signIn(config.capabilities.demoLogin);
  const { user } = session.state.getState();
  if (!user) throw new Error('Signing in gave no user.');
  return new Database(session, user);
}

/** Microseconds of CPU time from a parsed chunk to a published snapshot, with every message loaded and no batching. */
async function chunkCost({ url, path, size }: { url: string; path: string; size: number }): Promise<number> {
  const database = await connect(url);
  const { conversations } = database;
  const readPage = conversations.getMessagePage.bind(conversations);
  conversations.getMessagePage = (conversation, before) => readPage(conversation, before, size + 1);
  let deliver: ((event: ChatEvent) => void) | undefined;
  const subscribe = conversations.subscribe.bind(conversations);
  conversations.subscribe = (conversation, onEvent, options) => {
    deliver = onEvent;
    return subscribe(conversation, onEvent, options);
  };
  const store = new ConversationStore({ database, conversationPath: path });
  await store.loadMessages();
  await store.sendMessage('Take your time.');
  let shown = 0;
  store.subscribe(({ liveText }) => (shown = liveText.length));

  const costs: number[] = [];
  for (let batch = 0; batch < BATCHES; batch++) {
    const event: ChatEvent = { type: 'text_chunk', text: 'word', at: database.serverNow() + 5e6, timestamp: '' };
    const start = process.cpuUsage();
    for (let chunk = 0; chunk < BATCH_SIZE; chunk++) await deliver?.(event);
    const { user, system } = process.cpuUsage(start);
    costs.push((user + system) / BATCH_SIZE);
  }
  const loaded = store.getSnapshot().messages.length;
  store.destroy();
  database.close();
  if (loaded < size || shown !== BATCHES * BATCH_SIZE * 4) {
    throw new Error(`The store held ${loaded} of ${size} messages and showed ${shown} characters.`);
  }
  return percentile(costs, 0.5);
}

/** Sends a message in every conversation at once, and gives each streamed answer with the time it took. */
async function streamAll({ url, paths }: { url: string; paths: string[] }): Promise<{ text: string; ms: number }[]> {
  const { conversations } = await connect(url);
  return Promise.all(
    paths.map(async (path) => {
      const start = performance.now();
      let text = '';
      for await (const event of conversations.sendMessage(path, 'Go.')) {
        if (event.type === 'text_chunk') text += event.text;
      }
      return { text, ms: performance.now() - start };
    }),
  );
}

async function addNotes({ url, notes }: { url: string; notes: NoteBody[] }): Promise<void> {
  const database = await connect(url);
  // Its sync would only compete with the writes.
  database.close();
  for (const note of notes) await database.notes.add(note);
}

const client = { chunkCost, streamAll, addNotes };
export type BenchClient = typeof client;
serveRemote(client);
