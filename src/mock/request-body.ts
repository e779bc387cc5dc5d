import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { z } from 'zod';
import { invalid } from './api-error.ts';
import { isNestedDeeperThan, LIMITS } from './limits.ts';

export type Env = { Bindings: HttpBindings };

export function parseJson(text: string, what: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw invalid(`${what} is not valid JSON.`);
  }
  if (isNestedDeeperThan(value, LIMITS.nesting)) throw invalid(`${what} is nested over ${LIMITS.nesting} levels deep.`);
  return value;
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}

export function check<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw invalid(`${what} is not valid. ${describeIssues(result.error)}`);
  return result.data;
}

export async function readBody<Value>(context: Context, schema: z.ZodType<Value>): Promise<Value> {
  return check(schema, parseJson(await context.req.text(), 'The request body'), 'The request body');
}
