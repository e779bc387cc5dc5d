import { parentPath } from '../../domain/paths.ts';
import type { StoredNode } from '../types.ts';

export type Tag = 'user' | 'note' | 'open-card' | 'closed-card' | 'failure' | 'reply' | 'plan' | 'active-call' | 'cost';

export const isAgentSide = (path: string): boolean => path.startsWith('/agents/');
export const isOpenPlan = (status: unknown): boolean => status === 'pending_approval' || status === 'in_progress';

/** The agent's conversation that holds a path: /agents/{name}/inbox/chats/{id}. */
export const chatPathOf = (path: string): string => path.split('/', 6).join('/');

function messageTag({ path, properties }: StoredNode): Tag | null {
  if (isAgentSide(path)) return properties.role === 'assistant' ? 'reply' : null;
  // A seeded row's properties can be anything.
  const { message_type: type, data } = properties ?? {};
  if (type === 'countersign_note') return 'note';
  if (type === 'ai_plan') return isOpenPlan(data?.status) ? 'open-card' : 'closed-card';
  return ['error', 'budget_exceeded'].includes(data?.finish_reason) ? 'failure' : null;
}

/** What statements filter on, worked out at each write so that it can be indexed. */
export function tagOf(node: StoredNode): Tag | null {
  switch (node.node_type) {
    case 'raisin:Message':
      return messageTag(node);
    case 'raisin:User':
      return 'user';
    case 'raisin:AIPlan':
      return 'plan';
    case 'raisin:AICostRecord':
      return 'cost';
    case 'raisin:AIToolCall':
      return ['pending', 'running'].includes(node.properties.status) ? 'active-call' : null;
    default:
      return null;
  }
}

export function scopeOf({ path, properties }: StoredNode, tag: Tag | null): string | null {
  if (isAgentSide(path)) return chatPathOf(path);
  if (tag === 'note') return typeof properties.conversation_path === 'string' ? properties.conversation_path : null;
  return tag && parentPath(path);
}
