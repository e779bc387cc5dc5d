import { expect, onTestFinished, test, vi } from 'vitest';
import { DEMO_ACCOUNT, startMock } from '../mock/index.ts';
import { ConversationListStore } from './conversation-list-store.ts';
import { ConversationStore } from './conversation-store.ts';
import { fakeBrowser } from './test-support/fake-browser.ts';

const until = (check) => vi.waitFor(check, { timeout: 10_000 });

async function connect() {
  const mock = await startMock({ faults: true, chunkDelayMs: 0 });
  const { db, close } = await fakeBrowser(mock.url).connect(DEMO_ACCOUNT);
  onTestFinished(() => {
    close();
    return mock.close();
  });
  return { mock, db };
}

test('the documented actions show in the snapshot', { timeout: 30_000 }, async () => {
  const { db } = await connect();
  const list = new ConversationListStore({ database: db, type: 'ai_chat', realtime: true });
  list.subscribe(() => undefined);
  await list.load();
  expect(list.getSnapshot()).toEqual({
    conversations: [],
    totalUnreadCount: 0,
    isLoading: false,
    error: null,
    hasMore: false,
  });

  const { conversationPath } = await list.createConversation({ participant: '/agents/echo' });
  const store = list.getConversationStore(conversationPath);
  expect(list.getConversationStore(conversationPath)).toBe(store);
  await store.sendMessage('Ping');
  await until(() =>
    expect(list.getSnapshot()).toMatchObject({
      totalUnreadCount: 1,
      conversations: [{ lastMessage: 'Ping', agentRef: '/agents/echo' }],
    }),
  );

  await list.markAsRead(conversationPath);
  await list.renameConversation(conversationPath, 'Renamed');
  await until(() =>
    expect(list.getSnapshot()).toMatchObject({ totalUnreadCount: 0, conversations: [{ title: 'Renamed' }] }),
  );
  await list.deleteConversation(conversationPath);
  await until(() => expect(list.getSnapshot().conversations).toEqual([]));
  list.destroy();
});

test('a conversation is created by its first message, with its input', { timeout: 30_000 }, async () => {
  const { mock, db } = await connect();
  const store = new ConversationStore({
    database: db,
    createOptions: { participant: '/agents/echo', input: { ticket: 7 } },
  });
  expect([store.getConversationPath(), mock.inspect.conversations()]).toEqual([null, []]);
  await store.sendMessage('First');
  await until(() => expect(store.getSnapshot().messages).toHaveLength(2));
  await until(() =>
    expect(mock.inspect.conversations()).toMatchObject([
      { path: store.getConversationPath(), properties: { input: { ticket: 7 } } },
    ]),
  );

  await store.markMessageAsRead(store.getSnapshot().messages[1].path);
  expect(store.getSnapshot().messages[1].readAt).toBeTypeOf('string');
  store.destroy();
});

test('a paged list holds the most recent conversations until all are asked for', { timeout: 30_000 }, async () => {
  const { mock, db } = await connect();
  const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);
  const messages = [{ role: 'user', text: 'Hello' }];
  mock.seed.conversations(
    Array.from({ length: 130 }, (_, index) => ({ title: `Chat ${index}`, messages, endedAt: minutesAgo(200 - index) })),
  );
  const list = new ConversationListStore({ database: db, isPaged: true });
  list.subscribe(() => undefined);
  await until(() =>
    expect(list.getSnapshot()).toMatchObject({ hasMore: true, conversations: { 0: { title: 'Chat 129' } } }),
  );
  expect(mock.inspect.statements().map(({ name }) => name)).not.toContain('conversations');
  list.loadAll();
  await until(() => expect(list.getSnapshot()).toMatchObject({ hasMore: false, conversations: { length: 130 } }));
  list.destroy();
});
