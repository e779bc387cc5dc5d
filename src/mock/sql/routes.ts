import { Hono } from 'hono';
import { z } from 'zod';
import { type StatementName, statements } from '../../raisin/statements.ts';
import { invalid } from '../api-error.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Backend } from '../backend.ts';
import { withRequestFaults } from '../faults/requests.ts';
import { REPOSITORY } from '../repository.ts';
import { type Env, readBody } from '../request-body.ts';
import { Parameters } from './parameters.ts';
import { type Handler, reads } from './reads.ts';
import { writes } from './writes.ts';

const handlers: Record<StatementName, Handler> = { ...reads, ...writes };
const bodySchema = z.object({ sql: z.string(), params: z.array(z.unknown()).nullish() });

const collapse = (sql: string): string => sql.trim().replace(/\s+/g, ' ');
const NAMES = new Map(Object.entries(statements).map(([name, sql]) => [collapse(sql), name as StatementName]));

function run(backend: Backend, name: StatementName, caller: Caller | undefined, params: unknown[]): object[] {
  const isWrite = name in writes;
  // As on the server, a bad token is no 401: it reads nothing and may write nothing.
  if (!caller && isWrite) throw invalid('Permission denied: sign in to write');
  if (!caller) return name === 'currentUser' ? [{ home: null, user_id: null }] : [];
  const query = { backend, caller, nodes: backend.nodesOf(caller.id), $: new Parameters(params) };
  return isWrite ? backend.database.transaction(() => handlers[name](query)) : handlers[name](query);
}

export function sqlRoutes(backend: Backend): Hono<Env> {
  return new Hono<Env>().on('POST', [`/api/sql/${REPOSITORY}`, `/api/sql/${REPOSITORY}/main`], async (context) => {
    const { sql, params } = await readBody(context, bodySchema);
    const name = NAMES.get(collapse(sql));
    if (!name) {
      throw invalid(
        `The mock backend is no SQL engine, and answers only the console's statements. Not: ${sql.slice(0, 200)}`,
      );
    }
    return withRequestFaults(backend, context, name, async () => {
      const caller = await backend.sessions.callerOf(context.req.header('Authorization'));
      const logged = { name, bytes: 0 };
      backend.journal?.statements.push(logged);
      const start = performance.now();
      const rows = run(backend, name, caller, params ?? []);
      const execution_time_ms = Math.round(performance.now() - start);
      const body = JSON.stringify({
        columns: Object.keys(rows[0] ?? {}),
        row_count: rows.length,
        execution_time_ms,
        rows,
      });
      logged.bytes = Buffer.byteLength(body);
      return context.body(body, 200, { 'Content-Type': 'application/json' });
    });
  });
}
