import type { ConversationListItem } from '../domain/conversation.ts';
import { agentConversationPath, agentNameOf, agentPath, chatsFolder, nodeName, outboxFolder } from '../domain/paths.ts';
import { toInstant, toTimestamp } from '../domain/time.ts';
import { AgentSide } from './agent-side.ts';
import type { Client } from './client.ts';
import { ignoring, namingGrant, OUTBOX_GRANT } from './errors.ts';
import { parseConversation } from './parse-conversation.ts';
import { messageText } from './parse-message.ts';
import { asText, parseNodes } from './parse-node.ts';

export interface NewConversation {
  /** An agent's path such as `/agents/support`, or a user's node id for a direct message. */
  participant: string;
  subject?: string;
  input?: Record<string, unknown>;
}

export interface OutgoingMessage {
  clientId: string;
  conversationPath: string;
  recipientId: string;
  content: string;
}

/** What became of a message in our outbox. */
export interface Delivery {
  content?: string;
  status?: string;
  failureReason?: string;
}

export function recipientIdOf(participant: string): string {
  const agentName = agentNameOf(participant);
  return agentName ? `agent:${agentName}` : participant;
}

/**
 * Where users may not create conversations (the default on RaisinDB 0.1), delivering the first message
 * creates it instead, so a denial is no failure.
 */
export async function createConversation(
  { sql, user, serverNow }: Client,
  path: string,
  { participant, subject, input }: NewConversation,
): Promise<ConversationListItem> {
  const agentName = agentNameOf(participant);
  const id = nodeName(path);
  const properties = {
    conversation_type: agentName ? 'ai_chat' : 'direct_message',
    conversation_id: id,
    subject: subject ?? 'Chat',
    title: subject,
    unread_count: 0,
    updated_at: toTimestamp(serverNow()),
    participants: [user.id, recipientIdOf(participant)],
    stream_channel: `chat:${id}`,
    agent_ref: agentName && { 'raisin:path': agentPath(agentName), 'raisin:workspace': 'functions' },
    input,
  };
  await sql.insert('insertFolder', chatsFolder(user.home), { title: 'Chats' }).catch(ignoring('denied'));
  await sql.insert('insertConversation', path, properties).catch(ignoring('denied'));
  const now = serverNow();
  return parseConversation({ id, path, properties, cursor: '', createdAt: now, updatedAt: now }, user.id);
}

const outboxPath = ({ user }: Client, clientId: string): string => `${outboxFolder(user.home)}/msg-${clientId}`;

/** Gives false when a message with this client id was there already. */
export async function postMessage(client: Client, message: OutgoingMessage): Promise<boolean> {
  const { clientId, content, recipientId } = message;
  const threadId = nodeName(message.conversationPath);
  const agentName = agentNameOf(recipientId);
  const isStalled =
    agentName &&
    (await new AgentSide(client.sql).isStalled(agentConversationPath(agentName, message.conversationPath)));
  return client.sql
    .insert('insertMessage', outboxPath(client, clientId), {
      role: 'user',
      message_type: 'chat',
      status: 'pending',
      client_id: clientId,
      conversation_id: threadId,
      sender_id: client.user.id,
      sender_path: client.user.home,
      recipient_id: recipientId,
      body: { content, message_text: content, thread_id: threadId },
      // The one mark that takes a message past the server's queue. It also lifts the guard against parallel turns.
      ...(isStalled && { is_system_generated: true }),
    })
    .catch(namingGrant(OUTBOX_GRANT));
}

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\S+$/;

/** Whether `stored` is the text that was sent. The server respells a text that is nothing but a timestamp. */
export function isStoredAs(sent: string, stored = ''): boolean {
  return sent === stored || (TIMESTAMP.test(sent) && TIMESTAMP.test(stored) && toInstant(sent) === toInstant(stored));
}

export async function readDelivery(client: Client, clientId: string): Promise<Delivery | undefined> {
  const [node] = parseNodes(await client.sql.run('node', [outboxPath(client, clientId)]));
  if (!node) return undefined;
  const { status, failure_reason } = node.properties;
  return { content: messageText(node.properties), status: asText(status), failureReason: asText(failure_reason) };
}
