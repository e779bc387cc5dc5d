import * as v from 'valibot';
import { isError, RaisinError } from './errors.ts';
import type { Http, RequestOptions } from './http.ts';
import { type StatementName, statements } from './statements.ts';

export interface Credentials {
  /** An access token that has not expired, as far as we know. */
  token(): Promise<string>;
  /** Replaces a token that the server no longer accepts. */
  renew(rejectedToken: string): Promise<void>;
}

export type CallOptions = Pick<RequestOptions, 'signal' | 'timeoutMs'>;

const sqlReply = v.object({ rows: v.array(v.unknown()) });
const userRow = v.object({ home: v.string(), user_id: v.string() });

/** RaisinDB 0.1 rewrites `GRAPH_TABLE(` even inside a quoted value; as a JSON escape the bracket is left alone. */
function encode(param: unknown): unknown {
  return typeof param === 'object' && param !== null ? JSON.stringify(param).replaceAll('(', '\\u0028') : param;
}

async function send(http: Http, name: StatementName, params: unknown[], options: RequestOptions): Promise<unknown[]> {
  const body = { sql: statements[name], params: params.map(encode) };
  return (await http.json(`/api/sql/${http.endpoint.repository}`, sqlReply, { ...options, body })).rows;
}

/** Undefined when the server takes the token's holder for anonymous. */
export async function whoIs(http: Http, token: string): Promise<{ id: string; home: string } | undefined> {
  const [row] = await send(http, 'currentUser', [], { token });
  if (!v.is(userRow, row) || /\/anonymous$/.test(row.home)) return undefined;
  return { id: row.user_id, home: row.home.replace(/^\/raisin:access_control/, '') };
}

/** SQL over HTTP. An expired token is no error there: reads come back empty and writes are denied. */
export class Sql {
  readonly http: Http;
  readonly credentials: Credentials;

  constructor(http: Http, credentials: Credentials) {
    this.http = http;
    this.credentials = credentials;
  }

  /** For reads that only add to what we know, so that a falsely empty reply does no harm. */
  async peek(name: StatementName, params: unknown[] = [], options?: CallOptions): Promise<unknown[]> {
    return send(this.http, name, params, { ...options, token: await this.credentials.token() });
  }

  /** Believes an empty reply or a denial only after checking that we were still signed in. */
  async run(name: StatementName, params: unknown[] = [], options?: CallOptions): Promise<unknown[]> {
    for (let attempt = 0; attempt < 3; attempt++) {
      const token = await this.credentials.token();
      try {
        const rows = await send(this.http, name, params, { ...options, token });
        if (rows.length > 0 || (await whoIs(this.http, token))) return rows;
      } catch (error) {
        if (!isError(error, 'denied', 'not-found') || (await whoIs(this.http, token))) throw error;
      }
      await this.credentials.renew(token);
    }
    throw new RaisinError('refused', 'The server does not accept the tokens that it has just issued.');
  }

  /** The caller picks the path, so a repeat is harmless. Gives false when the node was there already. */
  async insert(name: Extract<StatementName, `insert${string}`>, path: string, properties: object): Promise<boolean> {
    const attempt = (): Promise<unknown> => this.run(name, [path, properties]);
    try {
      await attempt().catch((error) => (isError(error, 'unreachable') ? attempt() : Promise.reject(error)));
      return true;
    } catch (error) {
      if (isError(error, 'conflict')) return false;
      throw error;
    }
  }
}
