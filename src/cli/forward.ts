import http, {
  type ClientRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import https from 'node:https';
import { type Duplex, pipeline } from 'node:stream';
import { refuseUpgrade } from '../mock/http/listen.ts';
import type { ConsoleConfig } from '../raisin/config.ts';

// Cookies are left behind: on localhost they belong to whatever else runs there.
const REQUEST_HEADERS = /^(accept|accept-encoding|authorization|content-type|content-length|user-agent)$/;
const UPGRADE_HEADERS = /^(connection|upgrade|sec-websocket-.*)$/;
const RESPONSE_HEADERS = /^(cache-control|content-type|content-length|content-encoding|retry-after)$/;

function pick(headers: IncomingHttpHeaders, names: RegExp): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.test(name)));
}

function openUpstream(target: ConsoleConfig, request: IncomingMessage, names: RegExp): ClientRequest {
  const headers = { ...pick(request.headers, names), 'x-tenant-id': target.tenant };
  const transport = target.server.startsWith('https:') ? https : http;
  return transport.request(target.server + request.url, { method: request.method, headers });
}

export function unreachableMessage(server: string, cause: NodeJS.ErrnoException): string {
  return `Cannot reach ${server} (${cause.code ?? cause.message}). Check --server, and that RaisinDB is running there.`;
}

export function forwardRequest(target: ConsoleConfig, request: IncomingMessage, response: ServerResponse): void {
  const upstream = openUpstream(target, request, REQUEST_HEADERS);
  upstream.on('response', (reply) => {
    const headers = { ...pick(reply.headers, RESPONSE_HEADERS), 'x-accel-buffering': 'no' };
    // The console waits for an event stream's headers before it sends, and no event comes until it has.
    response.writeHead(reply.statusCode ?? 502, headers).flushHeaders();
    pipeline(reply, response, () => {});
  });
  upstream.on('error', (cause) => {
    if (response.headersSent) return response.destroy();
    response.writeHead(502, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ code: 'BAD_GATEWAY', message: unreachableMessage(target.server, cause) }));
  });
  response.on('close', () => upstream.destroy());
  request.pipe(upstream);
}

export function forwardUpgrade(target: ConsoleConfig, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const upstream = openUpstream(target, request, UPGRADE_HEADERS);
  upstream.on('upgrade', (reply, upstreamSocket, upstreamHead) => {
    const lines = Object.entries(pick(reply.headers, UPGRADE_HEADERS)).map(([name, value]) => `${name}: ${value}\r\n`);
    socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`);
    socket.write(upstreamHead);
    upstreamSocket.setNoDelay().write(head);
    pipeline(socket, upstreamSocket, () => socket.destroy());
    pipeline(upstreamSocket, socket, () => upstreamSocket.destroy());
  });
  upstream.on('response', (reply) => refuseUpgrade(socket, reply.resume().statusCode ?? 502));
  upstream.on('error', () => refuseUpgrade(socket, 502));
  socket.on('close', () => upstream.destroy());
  upstream.end();
}
