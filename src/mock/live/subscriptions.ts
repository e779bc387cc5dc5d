import { z } from 'zod';
import type { StoredNode } from '../types.ts';

export const filtersSchema = z.object({
  workspace: z.string().nullish(),
  path: z
    .string()
    .refine((path) => !path.includes('**/'), 'The mock takes ** only at the end of a path')
    .nullish(),
  node_type: z.string().nullish(),
  event_types: z.array(z.string()).nullish(),
  include_node: z.boolean().nullish(),
});

export type Filters = z.infer<typeof filtersSchema>;

function matchesPath(pattern: string, path: string): boolean {
  const wanted = pattern.split('/');
  const segments = path.split('/');
  const isLengthRight = wanted.at(-1) === '**' ? segments.length >= wanted.length : segments.length === wanted.length;
  return isLengthRight && wanted.every((part, index) => part === '*' || part === '**' || part === segments[index]);
}

export function matchesFilters(filters: Filters, workspace: string, eventType: string, node: StoredNode): boolean {
  return (
    (filters.workspace ?? workspace) === workspace &&
    (filters.node_type ?? node.node_type) === node.node_type &&
    (filters.event_types?.includes(eventType) ?? true) &&
    matchesPath(filters.path ?? '/**', node.path)
  );
}
