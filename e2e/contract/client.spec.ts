import { isUserText } from '../../src/domain/message.ts';
import { outboxFolder } from '../../src/domain/paths.ts';
import { jobFailure, PLAN_HANDLER } from '../../src/raisin/jobs.ts';
import { logIn } from '../../src/raisin/login.ts';
import { Notes } from '../../src/raisin/notes.ts';
import { whoIs } from '../../src/raisin/sql.ts';
import { refreshTokens } from '../../src/raisin/tokens.ts';
import { PLAN_PROMPT } from './support/agents.ts';
import { expect, test } from './support/fixtures.ts';
import { registerOperator } from './support/operator.ts';

async function turn({ manager }, agent, text) {
  const { conversationPath } = await manager.create({ participant: `/agents/${agent}` });
  const events = [];
  for await (const event of manager.sendMessage(conversationPath, text)) if (event.type !== 'log') events.push(event);
  const order = events.map(({ type }) => type).filter((type, index, types) => type !== types[index - 1]);
  return { conversationPath, events, order };
}

test('signs in, refreshes once, and is refused a wrong password and a used refresh token', async ({ operator }) => {
  const { http, account, user } = operator;
  const login = { email: account.email, password: account.password };
  await expect(logIn(http, { ...login, password: 'not the one' }, Date.now)).rejects.toThrow('Wrong email or password');

  const { tokens } = await logIn(http, login, Date.now);
  expect((tokens.expiresAt - tokens.receivedAt) / 60_000).toBeCloseTo(60, 0);
  const fresh = await refreshTokens(http, tokens.refreshToken, Date.now);
  expect(await whoIs(http, fresh.accessToken)).toEqual({ id: user.id, home: user.home });
  await expect(refreshTokens(http, tokens.refreshToken, Date.now)).rejects.toMatchObject({
    code: 'TOKEN_REUSE_DETECTED',
  });
  expect(await whoIs(http, 'not-a-token')).toBeUndefined();
});

test('a plain answer streams, ends with done, and is stored', async ({ operator }) => {
  const { conversationPath, events, order } = await turn(operator, 'echo', 'Good morning');
  expect(order).toEqual(['text_chunk', 'message_saved', 'done']);
  expect(events.map(({ text }) => text ?? '').join('')).toBe('You said: Good morning');
  expect(events.at(-1)).toMatchObject({ content: 'You said: Good morning', finishReason: 'stop' });
  expect(await operator.answers(conversationPath)).toMatchObject([{ content: 'You said: Good morning' }]);
  expect(await operator.manager.checkTurnHealth(conversationPath)).toBe('done');
});

test('a tool round reports the call and its result before the answer', async ({ operator }) => {
  const { events, order } = await turn(operator, 'automatic', 'Buy salt');
  expect(order.slice(order.indexOf('message_saved'))).toEqual([
    'message_saved',
    'tool_call_started',
    'tool_call_completed',
    'text_chunk',
    'message_saved',
    'done',
  ]);
  const started = events.find(({ type }) => type === 'tool_call_started');
  expect(started.arguments).toEqual({ item: 'salt' });
  expect(events.find(({ type }) => type === 'tool_call_completed')).toMatchObject({
    toolCallId: started.toolCallId,
    result: { ordered: 'salt' },
  });
});

test('message text comes back as it was sent', async ({ operator }) => {
  const text = `It's "$1" and $10; C:\\new\\table -- (x) 🥐👩‍🍳 on 2026-05-04T09:15:00Z\nline two`;
  const path = await operator.ask('echo', text);
  expect(await operator.answers(path)).toMatchObject([{ content: `You said: ${text}` }]);
  expect(await operator.waitFor(path, isUserText)).toMatchObject([{ content: text }]);
});

test('a message sent twice under one client id is stored and answered once', async ({ operator }) => {
  const { conversationPath: path } = await operator.manager.create({ participant: '/agents/echo' });
  await Promise.all([1, 2].map(() => operator.manager.createUserMessage(path, 'Once', 'same-id')));
  await operator.answers(path);
  await operator.manager.createUserMessage(path, 'Once', 'same-id');
  await operator.manager.createUserMessage(path, 'Next');
  expect(await operator.answers(path, 2)).toMatchObject([{ content: 'You said: Once' }, { content: 'You said: Next' }]);
  expect(await operator.waitFor(path, isUserText, 2)).toMatchObject([{ clientId: 'same-id' }, { content: 'Next' }]);
});

test('the socket brings whole nodes for a delivery and an edited card, and the path of a deletion', async ({
  operator,
}) => {
  const watching = new AbortController();
  const changes = await operator.watchInbox(watching.signal);
  const path = await operator.ask('manual', PLAN_PROMPT);
  const card = await operator.card(path, 'pending_approval');
  const latest = (nodePath) => () => changes.findLast((change) => change.path === nodePath);
  const cardWith = (status) => ({
    node: { id: card.id, nodeType: 'raisin:Message', createdAt: card.storedAt, properties: { data: { status } } },
  });
  await expect.poll(latest(card.path)).toMatchObject(cardWith('pending_approval'));

  await operator.manager.approvePlan(card.card.planPath);
  await expect.poll(latest(card.path)).toMatchObject(cardWith('in_progress'));
  await operator.manager.delete(path);
  await expect.poll(latest(path)).toMatchObject({ isDeleted: true });
  watching.abort();
});

test('a decision note is kept once, and sets nothing off', async ({ operator }) => {
  const { sql, user, manager } = operator;
  const path = await operator.ask('manual', PLAN_PROMPT);
  const { id: cardId, card } = await operator.card(path, 'pending_approval');
  const seen = { title: card.title, description: card.description, tasks: card.tasks };
  const note = { kind: 'decision', conversationPath: path, cardId, attempt: 1, planPath: card.planPath, seen };
  const notes = new Notes(sql, user);
  await notes.add({ ...note, action: 'approve', actionId: 'first', decidedBy: 'A' });
  expect(await notes.add({ ...note, action: 'reject', actionId: 'second', decidedBy: 'B' })).toMatchObject({
    action: 'approve',
    actionId: 'first',
  });

  // A message posted later has been through the same triggers by the time it is answered.
  await operator.answers(await operator.ask('echo', 'Anything new?'));
  expect(await sql.run('node', [`${outboxFolder(user.home)}/decision-${cardId}`])).toMatchObject([
    { properties: { status: 'recorded' } },
  ]);
  expect(await manager.list()).toHaveLength(2);
  expect(await manager.getMessages(path)).toMatchObject([{ kind: 'text' }, { card: { status: 'pending_approval' } }]);
});

test('an approval after a rejection gets a receipt, changes nothing, and its job says why', async ({ operator }) => {
  const { manager, sql } = operator;
  const path = await operator.ask('manual', PLAN_PROMPT);
  const { id, card } = await operator.card(path, 'pending_approval');
  await manager.rejectPlan(card.planPath, 'Skip the sugar');
  await operator.card(path, 'cancelled');
  const { executionId } = await manager.approvePlan(card.planPath);
  await expect.poll(async () => (await jobFailure(sql, PLAN_HANDLER, executionId)) ?? '').toMatch(/cancelled|rejected/);
  expect(await operator.card(path, 'cancelled')).toMatchObject({ id });
});

test('a conversation goes on after a tool round', async ({ operator }) => {
  const path = await operator.ask('automatic', 'Buy salt');
  await operator.answers(path);
  await operator.manager.createUserMessage(path, 'Buy saffron');
  await operator.answers(path, 2);
  expect(await operator.ordered('automatic', path)).toEqual(['salt', 'saffron']);
});

test('a direct message reaches the other person, who can answer it', async ({ operator, backend }) => {
  const colleague = await registerOperator(backend);
  const { id, conversationPath } = await operator.manager.create({ participant: colleague.user.id });
  await operator.manager.createUserMessage(conversationPath, 'Lunch?');
  const theirs = colleague.manager.pathOf(id);
  await colleague.waitFor(theirs, ({ content }) => content === 'Lunch?');
  await expect
    .poll(() => colleague.manager.list())
    .toMatchObject([{ type: 'direct_message', recipientId: operator.user.id, unreadCount: 1 }]);
  await colleague.manager.createUserMessage(theirs, 'At noon');
  expect(await operator.waitFor(conversationPath, ({ content }) => content === 'At noon')).toMatchObject([
    { senderId: colleague.user.id },
  ]);
});
