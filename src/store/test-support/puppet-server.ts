import { vi } from 'vitest';
import { CHAT, HOME, row, stamp } from '../../domain/test-support/wire.ts';
import { toInstant } from '../../domain/time.ts';
import { statements } from '../../raisin/statements.ts';
import { DEFAULT_TIMINGS } from '../../raisin/timings.ts';
import { ConversationStore } from '../conversation-store.ts';
import { fakeBrowser } from './fake-browser.ts';

const NAMES = new Map(Object.entries(statements).map(([name, text]) => [text, name]));

/**
 * A server that does only what the test tells it, for sequences that the mock never produces. It has no agent,
 * hides the `ai` workspace and the agent list as newer servers do, and its WebSocket never connects.
 */
export function puppetServer() {
  const rows = new Map();
  const streams = new Set<ReadableStreamDefaultController>();
  const server = {
    requests: [] as { name: string; params: unknown[] }[],
    /** Overrides, by statement name or route. */
    replies: {} as Record<string, (params) => unknown>,
    store: (...stored) => stored.forEach((node) => void rows.set(node.path, node)),
    emit(seconds: number, type: string, fields = {}) {
      const frame = `event: conversation-event\ndata: ${JSON.stringify({ type, timestamp: stamp(seconds), ...fields })}\n\n`;
      for (const stream of streams) stream.enqueue(new TextEncoder().encode(frame));
      return vi.advanceTimersByTimeAsync(0);
    },
    count: (name: string) => server.requests.filter((request) => request.name === name).length,
    streams,
  };
  server.store({
    ...row('chat-1', 0, { agent_ref: '/agents/buyer', participants: ['me', 'agent:buyer'] }),
    path: CHAT,
  });

  const messages = () => [...rows.values()].filter(({ path }) => path.startsWith(`${CHAT}/`));
  const since = ([, cursors]) =>
    messages().filter((node) => toInstant(node.created_at) > toInstant(JSON.parse(cursors)[CHAT] ?? ''));
  const isCard = ({ properties }) => properties.message_type === 'ai_plan';
  const answers = {
    currentUser: () => [{ home: HOME, user_id: 'me' }],
    node: ([path]) => [rows.get(path) ?? []].flat(),
    history: () => messages().reverse(),
    messagesSince: since,
    cardsSince: (params) => since(params).filter(isCard),
    closedCardsSince: (params) =>
      since(params)
        .filter(isCard)
        .filter(({ properties }) => /completed|cancelled/.test(properties.data.status)),
    openCards: () =>
      messages()
        .filter(isCard)
        .map((node) => ({ ...node, status: node.properties.data.status }))
        .filter(({ status }) => /pending|progress/.test(status)),
    notesSince: () => [...rows.values()].filter(({ properties }) => properties.message_type === 'countersign_note'),
    invoke: () => [{ invoke: '{"execution_id":"e1","job_id":"j1"}' }],
    insertMessage([path, json]) {
      if (rows.has(path)) return Response.json({ message: 'already exists' }, { status: 400 });
      server.store({ id: path, path, properties: JSON.parse(json), created_at: new Date().toISOString() });
      return [{ affected_rows: 1 }];
    },
  };

  async function respond(url, { body, signal }) {
    const { sql, params } = JSON.parse(body ?? '{}');
    const name = NAMES.get(sql) ?? url.split('/').at(url.includes('/executions/') ? -2 : -1);
    server.requests.push({ name, params });
    const reply = await (server.replies[name] ?? answers[name])?.(params);
    if (reply instanceof Response) return reply;
    if (name === 'login' || name === 'refresh') {
      const iat = Math.floor(Date.now() / 1000);
      const id = server.requests.length;
      return Response.json({
        access_token: `${id}.${btoa(JSON.stringify({ iat, exp: iat + 3600 }))}.`,
        refresh_token: `refresh-${id}`,
      });
    }
    if (name !== 'events') return Response.json(sql ? { rows: reply ?? [] } : (reply ?? {}));
    const start = (stream) => {
      streams.add(stream);
      signal.addEventListener('abort', () => streams.delete(stream) && stream.error(new Error('aborted')));
    };
    return new Response(new ReadableStream({ start }));
  }

  // No socket and no polling: every read is one that the store chose to make.
  const browser = fakeBrowser('http://server.test', {
    fetch: respond as never,
    firstPaint: new Promise(() => undefined),
    timings: { ...DEFAULT_TIMINGS, poll: 2 ** 30 },
  });
  const connect = () => browser.connect({ email: 'operator@example.com', password: 'secret' });
  async function openStore(options = {}) {
    const { db, close } = await connect();
    const store = new ConversationStore({ database: db, conversationPath: CHAT, ...options });
    await store.loadMessages();
    await vi.dynamicImportSettled();
    await vi.advanceTimersByTimeAsync(0);
    return { db, store, close };
  }
  return Object.assign(server, { browser, connect, openStore });
}

/** Fake timers, starting at second 0 of the tests' time. */
export function useFakeClock() {
  vi.useFakeTimers({ now: new Date(stamp(0)), toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  return () => vi.useRealTimers();
}
