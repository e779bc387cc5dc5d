import { DEMO_ACCOUNT, expect, Hold, TEAMMATE_ACCOUNT, test } from '../src/testing/index.ts';
import { button, expectLive, link, seedPlans, text } from './test-support/flows.ts';

const rowsOf = ({ page }) => page.getByTestId('conversation-row');
const titled = (title, words = 'Hello') => ({ title, messages: [{ role: 'assistant', text: words }] });

test('a new chat is stored only with its first message', async ({ app, mock }) => {
  await link(app, 'Start a chat').click();
  await link(app, /^Shift Planner/).click();
  await expect(button(app, 'Show the shift board')).toBeVisible();
  expect(mock.inspect.conversations()).toEqual([]);

  await button(app, 'Show the shift board').dblclick();
  await expect(app.replies.getByRole('table')).toBeVisible();
  await expect(app.sent).toHaveText(['Show the shift board']);
  await expect(rowsOf(app)).toHaveText([/Shift Planner/]);
  expect(mock.inspect.conversations()).toHaveLength(1);
});

test('an answer in a closed chat moves it to the top, unread until it is opened', async ({ app, page, mock }) => {
  const hold = new Hold();
  mock.script('echo', [{ text: [hold, 'Worth the wait'] }]);
  await app.startChat('echo', 'Take your time');
  await hold.reached;
  await app.goto('/chats');
  mock.seed.conversation({ ...titled('Newer'), endedAt: new Date(Date.now() + 1) });
  await expect(rowsOf(app)).toHaveText([/Newer/, /Take your time/]);

  hold.release();
  await expect(rowsOf(app)).toHaveText([/Worth the wait.*1 unread/, /Newer/]);
  await rowsOf(app).first().click();
  await expect(page.getByTestId('unread-count')).toHaveCount(0);
  await expect
    .poll(() => mock.inspect.conversations().map(({ properties }) => properties.unread_count))
    .toEqual([0, 0]);
});

test('the search covers titles, agents and last messages', async ({ app, page, mock }) => {
  mock.seed.conversations([titled('Invoices', 'About VAT'), { ...titled('Rota'), agent: 'shift-planner' }]);
  await app.goto('/chats');
  const search = page.getByRole('searchbox', { name: 'Search conversations' });
  for (const [words, found] of [
    ['invoi', /Invoices/],
    ['planner SHIFT', /Rota/],
    ['vat', /Invoices/],
  ]) {
    await search.fill(words);
    await expect(rowsOf(app)).toHaveText([found]);
  }
  await search.fill('.*');
  await expect(text(app, 'Nothing matches')).toBeVisible();
});

test('a rename and a deletion reach another device', async ({ app, page, mock, openAs }) => {
  const { id } = mock.seed.conversation(titled('Before'));
  const device = await openAs(DEMO_ACCOUNT);
  await device.goto('/chats');
  await expectLive(device);
  await app.openChat(id);

  await button(app, 'Rename conversation').click();
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
  await page.keyboard.type(`<b>It's</b> "new"`);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: `<b>It's</b> "new"` })).toBeVisible();
  await expect(rowsOf(device)).toContainText([`<b>It's</b> "new"`]);

  await button(app, 'Delete conversation').click();
  await button(app, 'Delete').click();
  await expect(text(app, 'No chats yet')).toBeVisible();
  await expect(text(device, 'No chats yet')).toBeVisible();
  expect(mock.inspect.conversations()).toEqual([]);
});

test('deleting a conversation with open work warns that the agent carries on', async ({ app, page, mock }) => {
  const [{ id }] = seedPlans(mock, ['Open work']);
  await app.openChat(id);
  await expect(rowsOf(app)).toContainText(['Needs you']);
  await button(app, 'Delete conversation').click();
  await expect(page.getByRole('dialog')).toContainText('Deleting does not stop the agent');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(mock.inspect.conversations()).toHaveLength(1);

  await button(app, 'Delete conversation').click();
  await button(app, 'Delete anyway').click();
  await expect(text(app, 'No chats yet')).toBeVisible();
  await app.goto('/approvals');
  await expect(text(app, 'All clear')).toBeVisible();
});

test('a direct message is started, listed, read and answered', async ({ app, openAs }) => {
  const teammate = await openAs(TEAMMATE_ACCOUNT);
  await teammate.goto('/chats');
  await app.goto('/new');
  await link(app, TEAMMATE_ACCOUNT.displayName).click();
  await app.send('Can you cover Friday?');

  await expect(rowsOf(teammate)).toHaveText([/Demo operator.*Can you cover Friday\?.*1 unread/]);
  await rowsOf(teammate).click();
  await expect(teammate.messages).toHaveText([/^Demo operatorCan you cover Friday\?/]);
  await teammate.send('Yes');
  await expect(app.messages).toHaveText([/^You: Can you cover Friday\?/, /^Demo teammateYes/]);
  await app.expectIdle();
  await expect(rowsOf(app)).toHaveText([/Demo teammate/]);
});

test('an unknown conversation, or another user’s, is reported as not found', async ({ app, mock }) => {
  const theirs = mock.seed.conversation({ ...titled('Theirs'), email: TEAMMATE_ACCOUNT.email });
  for (const id of ['no-such-chat', theirs.id]) {
    await app.openChat(id);
    await expect(text(app, 'Conversation not found')).toBeVisible();
    await expect(app.composer).toBeHidden();
    await link(app, 'See your chats').click();
    await expect(text(app, 'Chat with an agent')).toBeVisible();
  }
});

test('an agent that does not exist is pointed out before anything is typed', async ({ app }) => {
  await app.goto('/new/shift-plannr');
  await expect(text(app, 'No agent named "shift-plannr" is listed')).toBeVisible();
});
