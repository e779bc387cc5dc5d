import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { decode, Encoder } from '@msgpack/msgpack';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { nodeName } from '../../domain/paths.ts';
import { messageOf } from '../../raisin/errors.ts';
import { ApiError, invalid } from '../api-error.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Backend } from '../backend.ts';
import { Lane } from '../faults/lane.ts';
import { refuseUpgrade } from '../http/listen.ts';
import { LIMITS } from '../limits.ts';
import { REPOSITORY, TENANT } from '../repository.ts';
import { check } from '../request-body.ts';
import type { ChangeKind } from '../storage/nodes.ts';
import { isAgentSide } from '../storage/tags.ts';
import type { StoredNode } from '../types.ts';
import { type Filters, filtersSchema, matchesFilters } from './subscriptions.ts';

const ROUTES = [`/sys/${TENANT}/${REPOSITORY}`, `/ws/${REPOSITORY}`];
const requestSchema = z.object({
  request_id: z.string(),
  type: z.string(),
  payload: z.record(z.string(), z.unknown()),
});
const encoder = new Encoder({ ignoreUndefined: true, maxDepth: 2 * LIMITS.toolResultNesting });

interface Connection {
  socket: WebSocket;
  caller?: Caller;
  subscriptions: Map<string, Filters>;
  lane: Lane;
  isStalled: boolean;
}

function send({ socket, isStalled }: Connection, frame: object): void {
  if (socket.bufferedAmount > LIMITS.backlogBytes) socket.terminate();
  else if (!isStalled) socket.send(encoder.encode(frame));
}

function readRequest(frame: Buffer): z.infer<typeof requestSchema> | undefined {
  try {
    return requestSchema.parse(decode(frame, { maxArrayLength: 1000, maxMapLength: 1000 }));
  } catch {
    // As on the server, heartbeats and undecodable frames get no answer.
    return undefined;
  }
}

/** Node events over the MessagePack WebSocket. */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: LIMITS.socketFrameBytes });
  readonly #connections = new Set<Connection>();
  private readonly backend: Backend;

  constructor(backend: Backend) {
    this.backend = backend;
  }

  get count(): number {
    return this.#connections.size;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (!ROUTES.includes(request.url ?? '')) refuseUpgrade(socket, 404);
    else if (this.backend.faults.strike('refuse-socket')) refuseUpgrade(socket, 503);
    else this.#server.handleUpgrade(request, socket, head, (webSocket) => this.#accept(webSocket));
  }

  publish(kind: ChangeKind, node: StoredNode, owner: string): void {
    const workspace = isAgentSide(node.path) ? 'ai' : 'raisin:access_control';
    const eventType = `node:${kind.toLowerCase()}`;
    for (const connection of this.#connections) {
      if (connection.caller?.id !== owner) continue;
      for (const [id, filters] of connection.subscriptions) {
        if (!matchesFilters(filters, workspace, eventType, node) || this.backend.faults.strike('drop-node-event'))
          continue;
        const timestamp = this.backend.clock.now();
        const payload = {
          kind,
          tenant_id: TENANT,
          repository_id: REPOSITORY,
          branch: 'main',
          workspace_id: workspace,
          node_id: node.id,
          node_type: node.node_type,
          path: node.path,
          revision: `${Date.parse(timestamp)}-0`,
          metadata: {},
          node: filters.include_node && kind !== 'Deleted' ? { ...node, name: nodeName(node.path) } : undefined,
        };
        const frame = { event_id: randomUUID(), subscription_id: id, event_type: eventType, timestamp, payload };
        connection.lane.pass(() => connection.subscriptions.has(id) && send(connection, frame));
      }
    }
  }

  stall(): void {
    for (const connection of this.#connections) connection.isStalled = true;
  }

  cut(isChosen: (caller: Caller | undefined, isStalled: boolean) => boolean): void {
    for (const { caller, isStalled, socket } of this.#connections) if (isChosen(caller, isStalled)) socket.terminate();
  }

  #accept(socket: WebSocket): void {
    const lane = new Lane(this.backend.faults, 'node-event');
    const connection: Connection = { socket, lane, subscriptions: new Map(), isStalled: false };
    this.#connections.add(connection);
    socket.on('close', () => this.#connections.delete(connection));
    socket.on('error', () => socket.terminate());
    socket.on('message', async (frame: Buffer, isBinary) => {
      const request = isBinary ? readRequest(frame) : undefined;
      if (!request) return;
      const { request_id, type, payload } = request;
      try {
        send(connection, { request_id, status: 'success', result: await this.#answer(connection, type, payload) });
      } catch (error) {
        const code = error instanceof ApiError ? error.code : 'INTERNAL_ERROR';
        send(connection, { request_id, status: 'error', error: { code, message: messageOf(error) } });
      }
    });
    send(connection, { type: 'connected', connection_id: randomUUID(), anonymous: false, token: null, user_id: null });
  }

  async #answer(connection: Connection, type: string, payload: Record<string, unknown>): Promise<object> {
    const { subscriptions } = connection;
    if (type === 'authenticate_jwt') {
      const caller = await this.backend.sessions.callerOf(check(z.string(), payload.token, 'The token'));
      if (!caller) throw new ApiError(401, 'NOT_AUTHENTICATED', 'The token is invalid or has expired.');
      if (caller.id !== connection.caller?.id) subscriptions.clear();
      connection.caller = caller;
      return { user_id: caller.identityId, roles: ['authenticated_user'] };
    }
    if (!connection.caller) throw new ApiError(401, 'NOT_AUTHENTICATED', 'Authenticate first.');
    if (type === 'unsubscribe') return { success: subscriptions.delete(String(payload.subscription_id)) };
    if (type !== 'subscribe') throw invalid(`The mock backend does not answer "${type}" requests.`);
    if (subscriptions.size >= LIMITS.subscriptions) {
      throw new ApiError(429, 'RATE_LIMIT_EXCEEDED', `A socket can have ${LIMITS.subscriptions} subscriptions.`);
    }
    const id = randomUUID();
    subscriptions.set(id, check(filtersSchema, payload.filters, 'The filters'));
    return { subscription_id: id };
  }
}
