import { Chat } from '../agent/chat.ts';
import type { Backend } from '../backend.ts';
import type { StoredNode, User } from '../types.ts';
import {
  agentParty,
  conversationPathOf,
  type Delivery,
  deliverTo,
  isNodeName,
  type Party,
  textOf,
} from './messages.ts';

/** Whether `owner` has a conversation of this id with someone other than `other`. */
function isWithSomeoneElse(backend: Backend, owner: Party, other: Party, id: string): boolean {
  const conversation = backend.nodesOf(owner.id).get(conversationPathOf(owner, id));
  const participants: unknown = conversation?.properties.participants;
  return conversation !== undefined && !(Array.isArray(participants) && participants.includes(other.id));
}

/** Returns the reason when the message cannot be delivered. */
function send(
  backend: Backend,
  sender: User,
  { id, properties, created_at: createdAt }: StoredNode,
): string | undefined {
  const {
    sender_id,
    sender_path = sender.home,
    recipient_id: recipientId,
    conversation_id: conversationId,
    client_id,
  } = properties;
  if (sender_id !== sender.id || sender_path !== sender.home) return 'sender_mismatch';
  if (!isNodeName(conversationId)) return 'bad_conversation_id';
  if (typeof recipientId !== 'string') return 'unknown_recipient';
  const agent = recipientId.startsWith('agent:') ? backend.registry.agents.get(recipientId.slice(6)) : undefined;
  const to = agent ? agentParty(agent) : backend.accounts.byId(recipientId);
  if (!to) return 'unknown_recipient';

  const text = textOf(properties);
  const delivery: Delivery = { id, conversationId, from: sender, to, text, createdAt, properties };
  if (agent) {
    const chat = new Chat(backend, agent, sender, conversationId);
    if (!chat.claim()) return 'conversation_taken';
    backend.turns.enqueue(chat, { text, properties: { client_id }, askedAt: createdAt });
  } else if (to.id !== sender.id) {
    if (isWithSomeoneElse(backend, to, sender, conversationId)) return 'conversation_taken';
    // Only the text crosses over, so that nobody can put a plan card or a failure in another's inbox.
    deliverTo(backend, to, { ...delivery, properties: { role: 'user', message_type: 'chat', client_id } });
  }
  deliverTo(backend, sender, { ...delivery, properties: { ...properties, role: 'user' } });
  return undefined;
}

/** Copies a message from a user's outbox into both conversations. */
export function deliverOutboxMessage(backend: Backend, userId: string, path: string): void {
  const nodes = backend.nodesOf(userId);
  const message = nodes.get(path);
  const sender = backend.accounts.byId(userId);
  if (!sender || message?.properties.status !== 'pending') return;
  const reason = send(backend, sender, message);
  nodes.update(path, reason ? { status: 'failed', failure_reason: reason } : { status: 'delivered' });
}
