import type { ConversationListItem } from '../domain/conversation.ts';
import { agentNameOf, agentPath, nodeName } from '../domain/paths.ts';
import { toTimestamp } from '../domain/time.ts';
import { asInstant, asNumber, asObject, asText, asTexts, type StoredNode } from './parse-node.ts';

export const USER_WORKSPACE = 'raisin:access_control';
const EXCERPT_LENGTH = 200;

export function parseConversation({ path, properties, createdAt }: StoredNode, userId: string): ConversationListItem {
  const id = nodeName(path);
  const participants = asTexts(properties.participants);
  const otherId = participants.find((participant) => participant !== userId);
  const { agent_ref: reference, last_message: last } = properties;
  const agentName = agentNameOf(asText(reference) ?? asText(asObject(reference)['raisin:path']) ?? otherId);
  const recipientId = agentName ? `agent:${agentName}` : otherId;
  const subject = asText(properties.subject);
  const lastText = asText(last) ?? asText(asObject(last).content);
  return {
    id,
    type: agentName ? 'ai_chat' : 'direct_message',
    conversationPath: path,
    conversationWorkspace: USER_WORKSPACE,
    agentRef: agentName && agentPath(agentName),
    participants,
    unreadCount: asNumber(properties.unread_count) ?? 0,
    // Rebuilt from its characters: a plain slice would keep the whole answer in memory.
    lastMessage: lastText && [...lastText.slice(0, EXCERPT_LENGTH)].join(''),
    lastMessageAt: asInstant(asObject(last).created_at),
    updatedAt: toTimestamp(asInstant(properties.updated_at) ?? createdAt),
    // Every delivery resets `subject` to "Chat", so the name lives in a property of our own.
    title: asText(properties.title) || (subject === 'Chat' ? undefined : subject),
    recipientId,
    recipientName: asText(asObject(asObject(properties.participant_details)[recipientId ?? '']).display_name),
    streamChannel: asText(properties.stream_channel) ?? `chat:${id}`,
    hasAgentRun: typeof properties.active_agent_run_id === 'string',
  };
}
