import { randomUUID } from 'node:crypto';
import { expect } from '@playwright/test';
import { type ChatMessage, isAnswer, isCard } from '../../../src/domain/message.ts';
import { agentConversationPath, agentPath, chatsFolder } from '../../../src/domain/paths.ts';
import { toInstant } from '../../../src/domain/time.ts';
import type { Client } from '../../../src/raisin/client.ts';
import { ConversationManager } from '../../../src/raisin/conversation-manager.ts';
import { Http } from '../../../src/raisin/http.ts';
import { logIn } from '../../../src/raisin/login.ts';
import { type NodeChange, watchNodes } from '../../../src/raisin/node-socket.ts';
import { Sql } from '../../../src/raisin/sql.ts';
import { DEFAULT_TIMINGS } from '../../../src/raisin/timings.ts';
import type { Backend } from './backend.ts';

export type Operator = Awaited<ReturnType<typeof registerOperator>>;

/** A new user, with the console's own client speaking for them straight to the server. */
export async function registerOperator({ url, repository }: Backend, prefix = 'operator') {
  const name = `${prefix}-${randomUUID().slice(0, 8)}`;
  const account = { email: `${name}@example.com`, password: randomUUID(), displayName: name };
  const sentSql = new Set<string>();
  const http = new Http({ server: url, repository, tenant: 'default' }, (input, init) => {
    if (String(input).includes('/api/sql/')) sentSql.add(JSON.parse(init.body).sql);
    return fetch(input, init);
  });
  const { tokens, user } = await logIn(http, account, Date.now);
  const sql = new Sql(http, {
    token: async () => tokens.accessToken,
    renew: () => Promise.reject(new Error('The server refused a fresh token.')),
  });
  const serverNow = () => toInstant(new Date().toISOString());
  const client: Client = { sql, user, timings: DEFAULT_TIMINGS, serverNow, newId: randomUUID };
  const manager = new ConversationManager(client);

  async function waitFor(path: string, matches: (message: ChatMessage) => boolean, count = 1) {
    const read = async () => (await manager.getMessages(path)).filter(matches);
    await expect.poll(read).toHaveLength(count);
    return read();
  }

  return {
    account,
    tokens,
    user,
    http,
    sql,
    client,
    manager,
    sentSql,
    waitFor,
    answers: (path: string, count = 1) => waitFor(path, isAnswer, count),
    card: async (path: string, status: string) =>
      (await waitFor(path, (message) => isCard(message) && message.card.status === status))[0],

    /** Starts a conversation, and gives its path. */
    async ask(agent: string, text: string): Promise<string> {
      const { conversationPath } = await manager.create({ participant: agentPath(agent) });
      await manager.createUserMessage(conversationPath, text);
      return conversationPath;
    },

    /** The items that the tool was called for, from the agent's side of the conversation. */
    async ordered(agent: string, conversation: string): Promise<string[]> {
      const { toolCalls } = await manager.agentSide.activity(agentConversationPath(agent, `/${conversation}`), 0);
      return toolCalls
        .filter(({ functionName }) => functionName === 'order-stock')
        .sort((a, b) => a.startedAt - b.startedAt)
        .map((call) => call.arguments.item);
    },

    /** Collects the WebSocket's news of the inbox until the signal aborts. */
    watchInbox(signal: AbortSignal): Promise<NodeChange[]> {
      const changes: NodeChange[] = [];
      return new Promise((resolve) => {
        void watchNodes({
          ...client,
          signal,
          folders: [chatsFolder(user.home)],
          createSocket: (address) => new WebSocket(address),
          onChange: (change) => changes.push(change),
          onLive: (isLive) => isLive && resolve(changes),
        });
      });
    },
  };
}
