import { expect } from '@playwright/test';
import type { MockServer, StoredPlan, ToolRun } from '../mock/index.ts';
import type { ConsolePage } from './console-page.ts';

export interface ChatResult {
  conversationId: string;
  /** The agent's last answer as stored. Undefined when the turn ended at a plan that waits for approval. */
  reply?: string;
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
  return {
    conversationId,
    reply: from('assistant').at(-1),
    toolRuns: mock.inspect.toolRuns(conversationId),
    plans: mock.inspect.plans(conversationId),
  };
}
