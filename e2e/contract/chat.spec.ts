import { PLAN_PROMPT } from './support/agents.ts';
import { expect, test } from './support/fixtures.ts';
import { registerOperator } from './support/operator.ts';

test('a message with quotes, $1, backslashes, emoji and a date shows once, as typed', async ({ app, page }) => {
  const text = `It's "$1" in C:\\new\\table 🥐 on 2026-05-04T09:15:00Z`;
  await app.startChat('echo', text);
  await expect(app.replies).toHaveText([`You said: ${text}`]);
  await app.expectIdle();
  await page.reload();
  await expect(app.sent).toHaveText([text]);
  await expect(app.replies).toHaveText([`You said: ${text}`]);
});

test('tool calls keep their outcome over a reload, and the conversation goes on after each', async ({ app, page }) => {
  await app.goto('/new/automatic');
  for (const [index, item] of ['salt', 'saffron', 'dynamite'].entries()) {
    await app.send(`Buy ${item}`);
    await expect(app.replies).toHaveCount(index + 1);
    await app.expectIdle();
  }
  const outcomes = () => app.toolCalls.evaluateAll((calls) => calls.map((call) => call.dataset.status));
  await expect.poll(outcomes).toEqual(['completed', 'returned-error', 'failed']);
  await page.reload();
  await expect.poll(outcomes).toEqual(['completed', 'returned-error', 'failed']);
});

test('the queue and the list follow what happens elsewhere, over the socket', async ({ app, page, operator }) => {
  const frames = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))));
  await page.reload();
  await expect.poll(() => frames.join()).toContain('subscription_id');

  const path = await operator.ask('manual', PLAN_PROMPT);
  await expect(app.approvalRows).toHaveAttribute('data-kind', 'approve');
  expect(frames.join()).toContain('ai_plan');

  await app.goto('/chats');
  await operator.manager.rename(path, 'Flour for May');
  await expect(page.getByRole('link', { name: /Flour for May/ })).toBeVisible();
  await operator.manager.delete(path);
  await expect(page.getByRole('link', { name: /Flour for May/ })).toHaveCount(0);
});

test('a model that fails leaves a failed turn in the queue', async ({ app, operator }) => {
  await operator.ask('echo', 'Fail');
  await expect(app.approvalRows).toHaveAttribute('data-kind', 'failed');
});

test('a user who may not create conversations can still chat, under a title', async ({ backend, openAs, operator }) => {
  const granted = await operator.manager.create({ participant: '/agents/echo' });
  expect(await operator.manager.open(granted.conversationPath)).toMatchObject({ agentRef: '/agents/echo' });

  const denial = backend.faults?.add({ kind: 'deny', right: 'create-conversations' });
  const { manager, account } = await registerOperator(backend, 'ungranted');
  expect(await manager.open((await manager.create({ participant: '/agents/echo' })).conversationPath)).toBeNull();

  const app = await openAs(account);
  await app.startChat('echo', 'Is anyone there?');
  await expect(app.replies).toHaveText(['You said: Is anyone there?']);
  await expect.poll(() => manager.list()).toMatchObject([{ title: 'Is anyone there?', agentRef: '/agents/echo' }]);
  denial?.end();
});

test('a message that the server may drop is either stored or shown as failed, and never vanishes', async ({ app }) => {
  await app.startChat('echo', 'Hello');
  await expect(app.replies).toHaveCount(1);
  await app.send('What is GRAPH_TABLE(x)?');
  const message = app.messages.filter({ hasText: /^(?!.*You said).*GRAPH_TABLE/s });
  await expect(message).toHaveAttribute('data-state', /stored|failed/);
});
