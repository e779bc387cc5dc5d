import type { Instant } from './time.ts';

export interface ConversationListItem {
  /** The last segment of the path, as used in routes. */
  id: string;
  type: 'ai_chat' | 'direct_message';
  conversationPath: string;
  conversationWorkspace: string;
  /** Such as `/agents/support`. */
  agentRef?: string;
  participants: string[];
  unreadCount: number;
  lastMessage?: string;
  lastMessageAt?: Instant;
  updatedAt: string;
  title?: string;
  /** Whom our messages go to: `agent:<name>`, or a user's node id. */
  recipientId?: string;
  recipientName?: string;
  streamChannel: string;
  /** The server runs turns as agent runs, which can really be stopped. */
  hasAgentRun: boolean;
}

export interface User {
  /** The id of the user's node, not of their identity. */
  id: string;
  home: string;
  email: string;
  displayName: string;
}

export interface Person {
  id: string;
  displayName: string;
}

const TITLE_LENGTH = 60;

/** A new conversation is named after the first line of its first message. */
export function titleFrom(text: string): string {
  const line = [...(text.trim().split('\n', 1)[0] ?? '').slice(0, TITLE_LENGTH * 4)];
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).join('').trimEnd()}…` : line.join('');
}

export function byRecency(a: ConversationListItem, b: ConversationListItem): number {
  return a.updatedAt < b.updatedAt ? 1 : -1;
}
