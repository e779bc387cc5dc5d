import { decode, encode } from '@msgpack/msgpack';
import { retryDelay, sleep } from './delays.ts';
import { RaisinError } from './errors.ts';
import { USER_WORKSPACE } from './parse-conversation.ts';
import { asObject, asText, type Properties, parseNode, type StoredNode } from './parse-node.ts';
import { type Sql, whoIs } from './sql.ts';
import type { Timings } from './timings.ts';

export interface NodeChange {
  path: string;
  isDeleted: boolean;
  /** The server may leave it out; read it by path then. */
  node?: StoredNode;
}

export interface NodeSocketOptions {
  sql: Sql;
  timings: Timings;
  createSocket: (url: string) => WebSocket;
  /** Everything below these is watched. */
  folders: string[];
  onChange: (change: NodeChange) => void;
  /** There is no replay, so each `true` calls for a fresh read. */
  onLive: (isLive: boolean) => void;
  signal: AbortSignal;
}

function toChange(frame: Properties, repository: string): NodeChange | undefined {
  const payload = asObject(frame.payload);
  const path = asText(payload.path) ?? asText(asObject(payload.node).path);
  // RaisinDB 0.1 cannot filter by repository or branch.
  const isOurs = (payload.repository_id ?? repository) === repository && (payload.branch ?? 'main') === 'main';
  if (!path || !isOurs) return undefined;
  return { path, isDeleted: frame.event_type === 'node:deleted', node: parseNode(payload.node) };
}

/** Runs one connection until it breaks. */
async function connect(options: NodeSocketOptions, onSubscribed: () => void): Promise<void> {
  const { sql, timings } = options;
  const { server, tenant, repository } = sql.http.endpoint;
  const socket = options.createSocket(`${server.replace(/^http/, 'ws')}/sys/${tenant}/${repository}`);
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const replies = new Map<unknown, (frame: Properties) => void>();

  const expect = async (id: string): Promise<Properties> => {
    const answered = new AbortController();
    let reply: Properties | undefined;
    replies.set(id, (frame) => {
      reply = frame;
      answered.abort();
    });
    await sleep(timings.socketReply, AbortSignal.any([answered.signal, ended.signal]));
    replies.delete(id);
    if (!reply) throw new RaisinError('unreachable', 'The WebSocket did not answer.');
    return reply;
  };
  let requests = 0;
  const request = async (type: string, payload: object): Promise<void> => {
    const id = String(++requests);
    socket.send(encode({ request_id: id, type, context: { tenant_id: tenant, repository }, payload }));
    if ((await expect(id)).status !== 'success') throw new RaisinError('denied', `The WebSocket refused "${type}".`);
  };
  const authenticate = async (): Promise<void> => {
    const token = await sql.credentials.token();
    await request('authenticate_jwt', { token }).catch(async (error: RaisinError) => {
      if (error.kind === 'denied' && !(await whoIs(sql.http, token))) await sql.credentials.renew(token);
      throw error;
    });
  };

  socket.binaryType = 'arraybuffer';
  socket.onclose = socket.onerror = end;
  socket.onopen = () => replies.get('open')?.({});
  socket.onmessage = ({ data }) => {
    if (!(data instanceof ArrayBuffer) || data.byteLength === 0) return;
    try {
      const frame = asObject(decode(data));
      const change = frame.event_type ? toChange(frame, repository) : undefined;
      if (change) options.onChange(change);
      else replies.get(frame.request_id)?.(frame);
    } catch {
      // The frame may have been news, and reconnecting reads whatever was missed.
      end();
    }
  };
  options.signal.addEventListener('abort', end);
  try {
    await expect('open');
    await authenticate();
    const event_types = ['node:created', 'node:updated', 'node:deleted'];
    const filters = { workspace: USER_WORKSPACE, event_types, include_node: true };
    await Promise.all(
      options.folders.map((folder) => request('subscribe', { filters: { ...filters, path: `${folder}/**` } })),
    );
    onSubscribed();
    // The protocol's own heartbeat gets no reply, so it cannot show a dead line. This can, and it renews the token too.
    while (!ended.signal.aborted) {
      await sleep(timings.heartbeat, ended.signal);
      if (!ended.signal.aborted) await authenticate();
    }
  } finally {
    options.signal.removeEventListener('abort', end);
    socket.onmessage = null;
    socket.close();
  }
}

/** Keeps one WebSocket subscribed to node changes until the signal aborts. */
export async function watchNodes(options: NodeSocketOptions): Promise<void> {
  let failures = 0;
  const onSubscribed = (): void => {
    failures = 0;
    options.onLive(true);
  };
  while (!options.signal.aborted) {
    await connect(options, onSubscribed).catch(() => undefined);
    if (!options.signal.aborted) options.onLive(false);
    await sleep(retryDelay(options.timings.retry, ++failures), options.signal);
  }
}
