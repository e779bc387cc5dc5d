import { agentPath, chatsFolder } from '../../domain/paths.ts';
import type { Backend } from '../backend.ts';
import type { AgentConfig } from '../config/types.ts';
import type { Properties } from '../storage/nodes.ts';
import type { User } from '../types.ts';

/** One end of a conversation: a user or an agent. */
export type Party = Pick<User, 'id' | 'displayName' | 'home'>;

const PREVIEW_CHARACTERS = 500;

export const isNodeName = (name: unknown): name is string =>
  typeof name === 'string' && /^[\w.:@~-]{1,255}$/.test(name) && !/^\.+$/.test(name);

export const conversationPathOf = (party: Party, id: string): string => `${chatsFolder(party.home)}/${id}`;
export const bodyOf = (text: string): Properties => ({ content: text, message_text: text });

export function textOf({ body }: Properties): string {
  const text = typeof body === 'string' ? body : (body?.content ?? body?.message_text);
  return typeof text === 'string' ? text : '';
}

export function agentParty({ name, title }: AgentConfig): Party {
  return { id: `agent:${name}`, displayName: title ?? name, home: agentPath(name) };
}

export interface Delivery {
  /** The id of the outbox message, which names the copy. */
  id: string;
  conversationId: string;
  from: Party;
  to: Party;
  text: string;
  /** The time of writing. */
  createdAt: string;
  properties: Properties;
}

/** Writes one user's copy of a message. Says whether it is new. */
export function writeCopy(backend: Backend, user: Party, delivery: Delivery): boolean {
  const { id, conversationId, from, to, text, createdAt, properties } = delivery;
  const nodes = backend.nodesOf(user.id);
  const path = `${conversationPathOf(user, conversationId)}/msg-${id}`;
  // A repeated delivery writes the same node again, which its listeners hear of.
  if (nodes.update(path, {})) return false;
  nodes.insert(path, 'raisin:Message', {
    title: 'Chat message',
    ...properties,
    status: from.id === user.id ? 'sent' : 'delivered',
    conversation_id: conversationId,
    sender_id: from.id,
    sender_path: from.home,
    recipient_id: to.id,
    recipient_path: to.home,
    created_at: createdAt,
    delivered_at: backend.clock.now(),
    body: bodyOf(text),
    data: { ...bodyOf(text), thread_id: conversationId, sender_display_name: from.displayName, ...properties.data },
  });
  return true;
}

/** Creates the user's conversation if it is missing, even when they deleted it, as the server does. */
export function ensureConversation(backend: Backend, user: Party, other: Party, id: string): Properties {
  const nodes = backend.nodesOf(user.id);
  const path = conversationPathOf(user, id);
  const isAgent = other.id.startsWith('agent:');
  const conversation =
    nodes.get(path) ??
    nodes.insert(path, 'raisin:Conversation', {
      conversation_type: isAgent ? 'ai_chat' : 'direct_message',
      conversation_id: id,
      subject: 'Chat',
      unread_count: 0,
      participants: [user.id, other.id],
      stream_channel: `chat:${id}`,
      ...(isAgent && { agent_ref: { 'raisin:path': other.home, 'raisin:workspace': 'functions' } }),
    });
  return conversation.properties;
}

/** What a delivery changes on the conversation itself. Only a chat message is unread, or the last message. */
export function summaryOf({ from, to, text, createdAt, properties }: Delivery, unreadCount: number): Properties {
  const summary = {
    participants: [from.id, to.id],
    participant_details: { [from.id]: { display_name: from.displayName }, [to.id]: { display_name: to.displayName } },
    updated_at: createdAt,
  };
  if (properties.message_type !== 'chat') return summary;
  const content = [...text.slice(0, 2 * PREVIEW_CHARACTERS)].slice(0, PREVIEW_CHARACTERS).join('');
  const last_message = { content, sender_id: from.id, sender_display_name: from.displayName, created_at: createdAt };
  return { ...summary, subject: 'Chat', unread_count: unreadCount, last_message };
}

export function deliverTo(backend: Backend, user: Party, delivery: Delivery): void {
  const { conversationId, from, to } = delivery;
  const isOwn = from.id === user.id;
  const conversation = ensureConversation(backend, user, isOwn ? to : from, conversationId);
  if (!writeCopy(backend, user, delivery)) return;
  const unreadCount = (Number(conversation.unread_count) || 0) + (isOwn ? 0 : 1);
  const summary = { ...summaryOf(delivery, unreadCount), updated_at: backend.clock.now() };
  backend.nodesOf(user.id).update(conversationPathOf(user, conversationId), summary);
}
