import * as v from 'valibot';
import { type Instant, toInstant } from '../domain/time.ts';

export type Properties = Record<string, unknown>;

export interface StoredNode {
  id: string;
  path: string;
  nodeType?: string;
  properties: Properties;
  cursor: string;
  createdAt: Instant;
  updatedAt: Instant;
}

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asTexts = (value: unknown): string[] => asList(value).filter((item) => typeof item === 'string');

export function asObject(value: unknown): Properties {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Properties) : {};
}

export function asOneOf<Option extends string>(options: readonly Option[], value: unknown): Option | undefined {
  return options.find((option) => option === value);
}

export function asInstant(value: unknown): Instant | undefined {
  return (typeof value === 'string' && toInstant(value)) || undefined;
}

/** Some columns and properties hold JSON as a string on one server and as a value on another. */
export function asJson(value: unknown): unknown {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), value);
  return parsed.success ? parsed.output : value;
}

/** Undefined for a row without an id, a path or a time: nothing could be done with it. */
export function parseNode(row: unknown): StoredNode | undefined {
  const { id, path, node_type, properties, created_at: cursor, updated_at } = asObject(row);
  const createdAt = asInstant(cursor);
  if (typeof id !== 'string' || typeof path !== 'string' || typeof cursor !== 'string' || !createdAt) return undefined;
  const updatedAt = asInstant(updated_at) ?? createdAt;
  return { id, path, nodeType: asText(node_type), properties: asObject(properties), cursor, createdAt, updatedAt };
}

export const parseNodes = (rows: readonly unknown[]): StoredNode[] => rows.flatMap((row) => parseNode(row) ?? []);
