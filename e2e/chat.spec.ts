import { expect, Hold, test } from '../src/testing/index.ts';
import { button, link, text } from './test-support/flows.ts';

const history = (count) =>
  Array.from({ length: count }, (_, index) => ({ role: index % 2 ? 'assistant' : 'user', text: `Line ${index + 1}.` }));

test('an answer streams as markdown under folded reasoning, and is shown once', async ({ app, page, mock }) => {
  const hold = new Hold();
  const table = '| Day | Who |\n|---|---|\n| Mon | Ana |\n\n';
  mock.script('echo', [{ thought: 'Ana is free.', text: [table, hold, '```sql\nSELECT 1;\n```'] }]);
  await app.startChat('echo', 'Who?');
  await expect(page.getByRole('cell', { name: 'Ana' })).toBeVisible();
  await expect(app.messages.last()).toHaveAttribute('data-state', 'live');
  await expect(text(app, 'Ana is free.')).toBeHidden();

  hold.release();
  await app.expectIdle();
  await expect(app.replies).toHaveCount(1);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.replies.getByRole('button', { name: /^Copy/ }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('SELECT 1;');

  await page.reload();
  await button(app, 'Reasoning').click();
  await expect(page.getByTestId('reasoning')).toContainText('Ana is free.');
  await expect(app.replies).toHaveCount(1);
});

test('a reload in the middle of an answer ends with the whole answer', async ({ app, page, mock }) => {
  const hold = new Hold();
  mock.script('echo', [{ text: ['First half, ', hold, 'second half.'] }]);
  await app.startChat('echo', 'Go');
  await expect(app.replies).toHaveText(['First half,']);
  await page.reload();
  await expect(text(app, 'Working…')).toBeVisible();
  hold.release();
  await expect(app.replies).toHaveText(['First half, second half.']);
  await app.expectIdle();
});

test('Shift+Enter makes a new line, and a blank message is not sent', async ({ app, page }) => {
  await app.goto('/new/echo');
  await app.send('  ');
  await app.composer.fill('One');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('Two');
  await button(app, 'Send').click();
  await expect(app.sent).toHaveText([/^One\nTwo$/]);
  await expect(app.composer).toBeEmpty();
  await expect(app.composer).toBeFocused();
});

test('each conversation keeps its own draft, also over a reload', async ({ app, page, mock }) => {
  const chats = mock.seed.conversations(['A', 'B'].map((title) => ({ title, messages: history(2) })));
  const routes = [...chats.map(({ id }) => `/chat/${id}`), '/new/echo'];
  for (const route of routes) {
    await app.goto(route);
    await expect(app.composer).toHaveValue('');
    await app.composer.fill(`Draft for ${route}`);
  }
  await page.reload();
  for (const route of routes) {
    await app.goto(route);
    await expect(app.composer).toHaveValue(`Draft for ${route}`);
  }
  await app.composer.press('Enter');
  await expect(app.replies).toHaveText(['Draft for /new/echo']);
  await app.goto('/new/echo');
  await expect(app.messages).toHaveCount(0);
  await expect(app.composer).toHaveValue('');
});

test('a long history opens on one page and pages in as the reader scrolls up', async ({ app, page, mock }) => {
  const { id } = mock.seed.conversation({ messages: history(300) });
  await app.openChat(id);
  await expect(app.replies.last()).toHaveText('Line 300.');
  await expect(app.replies.last()).toBeInViewport();
  expect(mock.inspect.statements().filter(({ name }) => name === 'history')).toHaveLength(1);

  await page.getByTestId('timeline').hover();
  await expect(async () => {
    await page.mouse.wheel(0, -20_000);
    await expect(app.sent.first()).toHaveText('Line 1.', { timeout: 300 });
  }).toPass({ intervals: [0] });
  expect(await app.messages.count()).toBeLessThan(60);

  await button(app, 'Jump to latest').click();
  await expect(app.replies.last()).toHaveText('Line 300.');
  await expect(app.replies.last()).toBeInViewport();
});

test('a streaming answer is followed, but never moves the line being read', async ({ app, page, mock }) => {
  const { id } = mock.seed.conversation({ messages: history(20) });
  const hold = new Hold();
  const paragraphs = 'More.\n\n'.repeat(30);
  mock.script('echo', [{ text: [`${paragraphs}Midway.\n\n`, hold, `${paragraphs}The end.`] }]);
  await app.openChat(id);
  await app.send('Go on');
  const midway = app.chat.getByText('Midway.');
  await expect(midway).toBeInViewport();

  await page.getByTestId('timeline').evaluate((timeline) => timeline.scrollBy(0, -40));
  await expect(button(app, 'Jump to latest')).toBeVisible();
  const before = await midway.boundingBox();
  hold.release();
  await app.expectIdle();
  await expect(app.chat.getByText('The end.')).not.toBeInViewport();
  expect(await midway.boundingBox()).toEqual(before);
});

test('a failed turn is explained, and Retry asks again', async ({ app, page, mock, chat }) => {
  mock.script('echo', [{ error: 'The provider is overloaded' }]);
  await chat('echo', 'Are you there?');
  await page.reload();
  await expect(app.messages.last()).toContainText(
    /The agent could not finish.*overloaded.*If it keeps failing, check the agent’s model and tools\./,
  );
  await button(app, 'Retry').click();
  await expect(app.replies.last()).toHaveText('Are you there?');
  await expect(button(app, 'Retry')).toBeHidden();
});

test('a spent token budget is explained, and leads to a new chat', async ({ app, page, mock, chat }) => {
  mock.script('shift-planner', [{ text: 'That was costly.', usage: { input: 500_000, output: 1 } }]);
  await chat('shift-planner', 'Think hard');
  await app.send('And again');
  await expect(app.messages.last()).toContainText('This conversation has used up its token budget');
  await expect(button(app, 'Retry')).toBeHidden();
  await link(app, 'Start a new chat').click();
  await expect(page).toHaveURL(/#\/new\/shift-planner$/);
  await expect(app.messages).toHaveCount(0);
});

test('Stop watching stops only the display, and says so', async ({ app, mock }) => {
  const hold = new Hold();
  mock.script('echo', [{ text: ['Started ', hold, 'and finished.'] }]);
  await app.startChat('echo', 'Go');
  await expect(app.replies).toHaveText(['Started']);
  await button(app, 'Stop watching').click();
  await expect(text(app, 'The agent carries on')).toBeVisible();
  hold.release();
  await expect(app.replies).toHaveText(['Started and finished.']);
  await expect(text(app, 'The agent carries on')).toBeHidden();
});

test('Stop agent really stops the agent', async ({ app, mock }) => {
  const hold = mock.holdTool('route-ticket');
  const id = await app.startChat('ticket-triage', 'Plan the triage');
  await hold.reached;
  await button(app, 'Stop agent').click();
  await app.expectIdle();
  hold.release();
  await mock.idle();
  expect(mock.inspect.plans(id)[0].tasks.map(({ status }) => status)).toEqual(Array(4).fill('pending'));
  await expect(app.tasksWithStatus('pending')).toHaveCount(4);
  await expect(app.plan).toContainText('The agent is not working on this plan');
});
