import * as v from 'valibot';
import type { ConsoleConfig } from './config.ts';
import { type ErrorKind, RaisinError } from './errors.ts';

const REQUEST_TIMEOUT_MS = 20_000;

export type Endpoint = Pick<ConsoleConfig, 'server' | 'repository' | 'tenant'>;

export interface RequestOptions {
  /** Makes it a POST. */
  body?: unknown;
  token?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

const errorBody = v.object({ code: v.optional(v.string()), message: v.string() });

// Every SQL failure is a 400 that only its wording tells apart.
function kindOf(status: number, message: string): ErrorKind {
  if (status >= 500) return 'unreachable';
  if (status === 409 || /already exists/i.test(message)) return 'conflict';
  if (status === 403 || /permission denied|forbidden/i.test(message)) return 'denied';
  return status === 404 || /not found/i.test(message) ? 'not-found' : 'refused';
}

export class Http {
  readonly endpoint: Endpoint;
  readonly fetch: typeof fetch;

  constructor(endpoint: Endpoint, fetchFunction: typeof fetch) {
    this.endpoint = endpoint;
    this.fetch = (input, init) => fetchFunction(input, init);
  }

  /** Resolves with the headers of a successful reply. It has no time limit of its own. */
  async open(path: string, { body, token, signal }: RequestOptions): Promise<Response> {
    const { server, tenant } = this.endpoint;
    const headers = new Headers();
    if (body !== undefined) headers.set('content-type', 'application/json');
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (tenant !== 'default') headers.set('x-tenant-id', tenant);
    const method = body === undefined ? 'GET' : 'POST';
    const response = await this.fetch(server + path, { method, headers, body: JSON.stringify(body), signal }).catch(
      () => this.#noReply(),
    );
    if (response.ok) return response;

    const reply = v.safeParse(errorBody, await response.json().catch(() => undefined));
    if (reply.success) {
      const message = reply.output.message.replace(/^Failed to execute SQL query: (Validation failed: )?/, '');
      throw new RaisinError(kindOf(response.status, message), message, reply.output.code);
    }
    if (response.status === 413) throw new RaisinError('refused', 'The server refused this as too large.');
    if (response.status >= 500) throw new RaisinError('unreachable', `${server} answered HTTP ${response.status}.`);
    throw this.#notRaisin(`HTTP ${response.status}`);
  }

  async json<Schema extends v.GenericSchema>(
    path: string,
    schema: Schema,
    options: RequestOptions,
  ): Promise<v.InferOutput<Schema>> {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), options.timeoutMs ?? REQUEST_TIMEOUT_MS);
    try {
      const signal = options.signal ? AbortSignal.any([options.signal, timeout.signal]) : timeout.signal;
      const response = await this.open(path, { ...options, signal });
      const json: unknown = await response
        .json()
        .catch((error) => (error instanceof SyntaxError ? undefined : this.#noReply()));
      const reply = v.safeParse(schema, json);
      if (!reply.success) throw this.#notRaisin('an unexpected reply');
      return reply.output;
    } finally {
      clearTimeout(timer);
    }
  }

  #noReply(): never {
    throw new RaisinError('unreachable', `Could not reach the server at ${this.endpoint.server}.`);
  }

  #notRaisin(what: string): RaisinError {
    const advice = 'Check "server" in config.json, or the --server option.';
    return new RaisinError('refused', `${this.endpoint.server} does not answer like RaisinDB (${what}). ${advice}`);
  }
}
