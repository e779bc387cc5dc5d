import { expect } from '@playwright/test';
import { isFailureReason } from '../domain/message.ts';
import type { MockServer, StoredPlan, ToolRun } from '../mock/index.ts';
import type { ConsolePage } from './console-page.ts';

export interface ChatResult {
  conversationId: string;
  /** The agent's last answer as stored. Undefined when the turn ended at a plan that waits for approval. */
  reply?: string;
  /** The text of the last message, if that reports a failed turn. */
  error?: string;
  toolRuns: ToolRun[];
  plans: StoredPlan[];
}

/** Waits until the backend has the user's `sentCount` messages and no work left, and the page has caught up. */
export async function settle(app: ConsolePage, mock: MockServer, sentCount: number): Promise<ChatResult> {
  const conversationId = await app.conversationId();
  const from = (role: string): string[] =>
    mock.inspect
      .messages(conversationId)
      .filter(({ properties }) => properties.role === role && properties.message_type === 'chat')
      .map(({ properties }) => properties.body.content);
  await expect.poll(() => from('user').length, 'the message reaches the backend').toBe(sentCount);
  await mock.idle();
  await app.expectIdle();
  const last = mock.inspect.messages(conversationId).at(-1)?.properties;
  return {
    conversationId,
    reply: from('assistant').at(-1),
    error: isFailureReason(last?.data?.finish_reason) ? last?.body.content : undefined,
    toolRuns: mock.inspect.toolRuns(conversationId),
    plans: mock.inspect.plans(conversationId),
  };
}
