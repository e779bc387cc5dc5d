import { isUserText } from '../../src/domain/message.ts';
import { agentConversationPath } from '../../src/domain/paths.ts';
import { listAgents, listPeople, listTools } from '../../src/raisin/directory.ts';
import { Notes } from '../../src/raisin/notes.ts';
import { statements } from '../../src/raisin/statements.ts';
import { ITEMS, PLAN_PROMPT, TOOL_PATH } from './support/agents.ts';
import { expect, test } from './support/fixtures.ts';

const fromStart = (...paths) => new Map(paths.map((path) => [path, 0]));

test('every statement that the console sends gives the rows it expects', async ({ operator }) => {
  const { sql, user, manager } = operator;
  const { inbox, agentSide } = manager;

  await test.step('the directory', async () => {
    expect(await listAgents(sql, [])).toContainEqual(expect.objectContaining({ name: 'manual', mode: 'manual' }));
    expect(await listTools(sql, [TOOL_PATH, '/lib/shop/none'])).toMatchObject([
      { isMissing: false, inputSchema: { required: ['item'] } },
      { isMissing: true },
    ]);
    expect(await listPeople(sql)).toContainEqual({ id: user.id, displayName: user.displayName });
  });

  const failed = await operator.ask('echo', 'Fail');
  await operator.answers(failed);
  const path = await operator.ask('approve_then_auto', PLAN_PROMPT);
  const agentCopy = agentConversationPath('approve_then_auto', path);
  const card = await operator.card(path, 'pending_approval');

  await test.step('the queue', async () => {
    expect(await inbox.openCards()).toMatchObject([
      { id: card.id, status: 'pending_approval', writtenAt: card.writtenAt },
    ]);
    expect(await inbox.recentFailures()).toMatchObject([{ conversationPath: failed, finishReason: 'error' }]);
    expect(await inbox.conversationsAt([path])).toMatchObject([{ agentRef: '/agents/approve_then_auto' }]);
    expect(await inbox.cardsSince(fromStart(path, failed))).toMatchObject([{ id: card.id }]);
    expect(await inbox.closedCardsSince(fromStart(path, failed))).toEqual([]);
    expect(await manager.list({ limit: 1 })).toEqual((await manager.list()).slice(0, 1));
    expect(await inbox.allCardsSince(0)).toMatchObject([{ id: card.id }]);
    expect(await inbox.allCardsSince(card.storedAt + 1000)).toEqual([]);
    const news = await inbox.messagesSince(fromStart(failed).set(path, card.storedAt + 1000));
    expect(news.map(({ conversationPath }) => conversationPath)).toEqual([failed, failed]);
  });

  await test.step('notes', async () => {
    const notes = new Notes(sql, user);
    await notes.add({ kind: 'dismissal', conversationPath: failed, itemId: 'a', sequence: 1, isDismissed: true });
    expect(await notes.since(fromStart(failed))).toMatchObject([{ itemId: 'a' }]);
    expect(await notes.since(fromStart(path))).toEqual([]);
    expect(await notes.allSince(0)).toHaveLength(1);
  });

  await manager.approvePlan(card.card.planPath);
  await operator.answers(path);
  await operator.card(path, 'completed');

  await test.step("the agent's side", async () => {
    expect(await operator.ordered('approve_then_auto', path)).toEqual(ITEMS);
    expect((await agentSide.plan(card.card.planPath)).tasks).toMatchObject(
      ITEMS.map((item) => ({ description: `Two crates of ${item}.`, status: 'completed' })),
    );
    expect(await agentSide.activeToolCalls(agentCopy)).toEqual([]);
    expect(await agentSide.latestSignal(agentCopy)).toMatchObject({ endReason: 'stop' });
    const signals = await agentSide.signalsSince(fromStart(agentCopy, agentConversationPath('echo', failed)));
    expect(signals.map(({ endReason }) => endReason)).toEqual(
      expect.arrayContaining(['error', 'awaiting_plan_approval', 'stop']),
    );
    expect(await agentSide.transcript(agentCopy)).toContainEqual(
      expect.objectContaining({ node_type: 'raisin:AIPlan', path: card.card.planPath }),
    );
    // That cost records exist at all is a test of its own, among the known faults.
    expect(await agentSide.tokenUse(agentConversationPath('echo', '/chat-none'))).toEqual([]);
  });

  await test.step('history, page by page', async () => {
    await operator.waitFor(
      path,
      ({ kind, update }) => kind === 'task-update' && update.task?.status === 'completed',
      3,
    );
    const paged = [];
    let before: string | undefined;
    do {
      const page = await manager.getMessagePage(path, before, 3);
      paged.push(...page.messages.map(({ id }) => id));
      before = page.olderCursor;
    } while (before);
    expect(paged.sort()).toEqual((await manager.getMessages(path)).map(({ id }) => id).sort());
    expect(paged.length).toBeGreaterThan(6);
  });

  await test.step('closed cards', async () => {
    await operator.card(path, 'completed');
    expect(await manager.inbox.closedCardsSince(new Map([[path, 0]]))).toMatchObject([
      { card: { status: 'completed' } },
    ]);
  });

  await test.step('rename, mark read and delete', async () => {
    await manager.rename(failed, "Mira's $1 \\ list");
    await manager.markAsRead(failed);
    expect(await manager.open(failed)).toMatchObject({ title: "Mira's $1 \\ list", unreadCount: 0 });
    const [own] = await operator.waitFor(failed, isUserText);
    await manager.markMessageAsRead(own.path);
    expect(await operator.waitFor(failed, isUserText)).toMatchObject([{ status: 'read', content: 'Fail' }]);
    await manager.delete(failed);
    expect(await manager.list()).toMatchObject([{ conversationPath: path }]);
    expect(await manager.getMessages(failed)).toEqual([]);
  });

  const neverSent = Object.keys(statements).filter((name) => !operator.sentSql.has(statements[name]));
  expect(neverSent).toEqual([]);
});
