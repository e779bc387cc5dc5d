import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { listen } from '../mock/http/listen.ts';
import { parseConfig } from '../raisin/config.ts';
import { startProxy } from './proxy.ts';

const LOOPBACK = { host: '127.0.0.1', port: 0, allowedHosts: [] };
const post = (url, init) => fetch(url, { method: 'POST', body: '{}', ...init });

async function proxyTo(server, repository = 'shop') {
  const proxy = await startProxy(LOOPBACK, parseConfig({ server, repository, tenant: 'acme' }, ''));
  onTestFinished(proxy.close);
  return proxy;
}

async function startUpstream() {
  const requests = [];
  const streams = [];
  const sockets = new WebSocketServer({ noServer: true });
  const upstream = await listen({
    ...LOOPBACK,
    onRequest(request, response) {
      requests.push(request);
      if (request.url.endsWith('/events')) {
        streams.push(response);
        response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      } else if (!request.url.startsWith('/api/')) response.writeHead(404, { 'content-type': 'text/html' }).end();
      else
        response.writeHead(request.url.endsWith('/shop') ? 200 : 404, { 'content-type': 'application/json' }).end('{}');
    },
    onUpgrade: (request, socket, head) =>
      sockets.handleUpgrade(request, socket, head, (client) => client.on('message', (data) => client.send(data))),
  });
  onTestFinished(upstream.close);
  return { ...upstream, requests, streams };
}

test('passes the token and the tenant on, and keeps cookies and impersonation back', async () => {
  const upstream = await startUpstream();
  const proxy = await proxyTo(upstream.url);
  const headers = { authorization: 'Bearer t', cookie: 'a=b', 'x-raisin-impersonate': 'u', 'x-tenant-id': 'other' };
  expect((await post(`${proxy.url}/api/sql/shop`, { headers })).status).toBe(200);
  const received = upstream.requests.at(-1).headers;
  expect(received).toMatchObject({ authorization: 'Bearer t', 'x-tenant-id': 'acme' });
  expect(received).not.toHaveProperty('cookie');
  expect(received).not.toHaveProperty('x-raisin-impersonate');
  expect(proxy.warnings).toEqual([]);
});

test.each(['/api/repositories', '/api/sql/other', '/api/sql/shop/branch', '/api/raisindb/sys/default/auth'])(
  'does not forward %s',
  async (path) => {
    const upstream = await startUpstream();
    const proxy = await proxyTo(upstream.url);
    upstream.requests.length = 0;
    expect((await post(proxy.url + path)).status).toBe(404);
    expect(upstream.requests).toEqual([]);
  },
);

test('hands over the headers and each event of a stream at once, and hangs up when the reader does', async () => {
  const upstream = await startUpstream();
  const proxy = await proxyTo(upstream.url);
  const response = await post(`${proxy.url}/api/conversations/shop/events`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const [stream] = upstream.streams;
  for (const event of ['data: 1\n\n', 'data: 2\n\n']) {
    stream.write(event);
    expect((await reader.read()).value).toBe(event);
  }
  await reader.cancel();
  await vi.waitFor(() => expect(stream.destroyed).toBe(true));
});

test("carries binary frames both ways on the repository's socket, and refuses any other", async () => {
  const proxy = await proxyTo((await startUpstream()).url);
  const socket = new WebSocket(`${proxy.url}/sys/acme/shop`);
  await once(socket, 'open');
  socket.send(Uint8Array.of(0, 255));
  expect([...(await once(socket, 'message'))[0]]).toEqual([0, 255]);
  await expect(once(new WebSocket(`${proxy.url}/sys/acme/other`), 'open')).rejects.toThrow('404');
});

test('says what to change when the server is down, is something else, or lacks the repository', async () => {
  const upstream = await startUpstream();
  expect((await proxyTo(upstream.url, 'shpo')).warnings).toEqual([
    expect.stringMatching(/no repository "shpo".*--repo/),
  ]);
  expect((await proxyTo(`${upstream.url}/admin`)).warnings).toEqual([
    expect.stringMatching(/not answer like.*--server/),
  ]);

  await upstream.close();
  const proxy = await proxyTo(upstream.url);
  expect(proxy.warnings).toEqual([expect.stringMatching(/Cannot reach.*--server/)]);
  const response = await post(`${proxy.url}/auth/shop/login`);
  expect(response.status).toBe(502);
  expect((await response.json()).message).toContain(upstream.url);
});
