import { byWritingTime, type ChatMessage, isCard } from './message.ts';
import { furthestStatus } from './plan.ts';

/** Which of two reads of one message to keep. Replies arrive in any order, and an old one must not undo an edit. */
function reconcile(known: ChatMessage, read: ChatMessage): ChatMessage {
  if (read.revisedAt < known.revisedAt) return known;
  if (isCard(known) && isCard(read)) {
    const isBehind = furthestStatus(known.card.status, read.card.status) !== read.card.status;
    return isBehind || JSON.stringify(known.card) === JSON.stringify(read.card) ? known : read;
  }
  return read.revisedAt === known.revisedAt && read.readAt === known.readAt ? known : read;
}

/** Merges by id, in order of writing. Gives back `known` itself when nothing is new. */
export function mergeMessages(known: readonly ChatMessage[], incoming: readonly ChatMessage[]): readonly ChatMessage[] {
  const byId = new Map(known.map((message) => [message.id, message]));
  let hasChanged = false;
  for (const message of incoming) {
    const before = byId.get(message.id);
    const after = before ? reconcile(before, message) : message;
    hasChanged ||= after !== before;
    byId.set(message.id, after);
  }
  return hasChanged ? [...byId.values()].sort(byWritingTime) : known;
}
