import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { PEER_BUILDS } from './build.ts';
import { serveRemote } from './remote.ts';

export interface PeerServer {
  url: string;
  /** JSON, ready to send. */
  history: string;
  answer: { text: string[]; durationMs: number };
}

const state: PeerServer = { url: '', history: '[]', answer: { text: [], durationMs: 0 } };

const app = new Hono()
  .get('/api/history', (context) => context.body(state.history, 200, { 'content-type': 'application/json' }))
  // The AI SDK's UI message stream, paced as the mock paces a scripted round.
  .post('/api/chat', (context) =>
    streamSSE(context, async (stream) => {
      const send = (event: object): Promise<void> => stream.writeSSE({ data: JSON.stringify(event) });
      await send({ type: 'start' });
      await send({ type: 'text-start', id: 't' });
      let due = performance.now();
      for (const delta of state.answer.text) {
        due += state.answer.durationMs / state.answer.text.length;
        const early = due - performance.now();
        if (early > 0) await sleep(early);
        await send({ type: 'text-delta', id: 't', delta });
      }
      await send({ type: 'text-end', id: 't' });
      await send({ type: 'finish' });
      await stream.writeSSE({ data: '[DONE]' });
    }),
  )
  .use(serveStatic({ root: PEER_BUILDS }));

const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
await once(server, 'listening');
state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
serveRemote(state);
