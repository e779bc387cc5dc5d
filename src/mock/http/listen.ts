import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server, STATUS_CODES } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type GuardOptions, refusalOf } from './guard.ts';

export interface ListenOptions extends GuardOptions {
  port: number;
  /** For a Hono app, `getRequestListener(app.fetch)`. */
  onRequest: RequestListener;
  onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

export interface Listener {
  url: string;
  port: number;
  /** Cuts every connection, streams and WebSockets included. */
  close(): Promise<void>;
}

// Longer than a client keeps an idle connection, so that the server never closes one under a request.
const KEEP_ALIVE_MS = 120_000;

export function refuseUpgrade(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
}

async function bind(server: Server, { host, port }: ListenOptions): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const reasons: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use. Stop what is using it, or choose another with --port.`,
      EACCES: `Port ${port} needs more rights than this user has. Choose one above 1023 with --port.`,
      EADDRNOTAVAIL: `${host} is not an address of this machine.`,
    };
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new Error(reasons[code] ?? `Cannot listen on ${host}:${port}. ${message}`, { cause });
  }
}

/** Starts an HTTP server whose requests and upgrades have all passed the Host and Origin guard. */
export async function listen(options: ListenOptions): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const message = refusalOf(request.headers, options);
    const { origin } = request.headers;
    response.setHeader('X-Content-Type-Options', 'nosniff');
    if (message) {
      response.writeHead(403, { 'Content-Type': 'application/json' });
      return response.end(JSON.stringify({ code: 'FORBIDDEN', message }));
    }
    if (origin && options.allowedOrigins?.includes(origin)) {
      response.setHeader('Access-Control-Allow-Origin', origin);
      response.setHeader('Access-Control-Allow-Headers', 'Content-Type, Authorization, Accept, X-Tenant-Id');
      if (request.method === 'OPTIONS') return response.writeHead(204).end();
    }
    return options.onRequest(request, response);
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (refusalOf(request.headers, options)) refuseUpgrade(socket, 403);
    else options.onUpgrade(request, socket, head);
  });
  // closeAllConnections() leaves upgraded sockets open.
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  await bind(server, options);
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://${isIPv6(options.host) ? `[${options.host}]` : options.host}:${port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}
