import { nodeName } from '../../domain/paths.ts';
import type { QueueItem } from '../../domain/queue.ts';

export function itemRoute({ conversationPath, id }: Pick<QueueItem, 'conversationPath' | 'id'>): string {
  return `/approvals/${nodeName(conversationPath)}/${id}`;
}
