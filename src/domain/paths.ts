const CHAT_PREFIX = 'chat-';
const TEST_PREFIX = 'chat-test-';

export const parentPath = (path: string): string => path.slice(0, path.lastIndexOf('/'));
export const nodeName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const chatsFolder = (home: string): string => `${home}/inbox/chats`;
export const outboxFolder = (home: string): string => `${home}/outbox`;
export const agentPath = (agentName: string): string => `/agents/${agentName}`;

/** The agent's copy of a conversation, in the `ai` workspace. */
export function agentConversationPath(agentName: string, conversationPath: string): string {
  return `${chatsFolder(agentPath(agentName))}/${nodeName(conversationPath)}`;
}

/** The agent behind `/agents/<name>/...` or `agent:<name>`. */
export function agentNameOf(pathOrId: string | undefined): string | undefined {
  return pathOrId?.match(/^(?:\/agents\/|agent:)([^/]+)/)?.[1];
}

export function conversationId(uuid: string, isTest = false): string {
  return (isTest ? TEST_PREFIX : CHAT_PREFIX) + uuid;
}

/** The mark is in the id, so both copies carry it, and it survives a delivery that recreates the conversation. */
export function isTestConversation(pathOrId: string): boolean {
  return nodeName(pathOrId).startsWith(TEST_PREFIX);
}
