import { expect, test } from '../../src/testing/index.ts';
import { alert, button, NOT_CONFIRMED_AFTER_MS, openSeededChat, startAnswer, storedTexts } from './support.ts';

async function expectSentOnce(app, mock, texts) {
  await expect(app.sent).toHaveText(texts);
  await expect(app.replies).toHaveCount(texts.length);
  await app.expectIdle();
  await mock.idle();
  expect(storedTexts(mock, await app.conversationId(), 'user')).toEqual(texts);
  await expect(alert(app)).toHaveCount(0);
}

test('a message whose reply is lost exists once', async ({ app, mock }) => {
  await openSeededChat(app, mock);
  mock.faults.add({ kind: 'lose-reply', request: 'insertMessage' });
  await app.send('Order 40 crates');
  await expectSentOnce(app, mock, ['Hello', 'Order 40 crates']);
});

test('Retry on a message that was stored after all sends no second one', async ({ app, mock }) => {
  await openSeededChat(app, mock);
  const delivery = mock.faults.add({ kind: 'delay-delivery', messageType: 'user' });
  const lost = mock.faults.add({ kind: 'lose-reply', request: 'insertMessage' });
  await app.send('Order 40 crates');
  await expect(alert(app)).toContainText('Not confirmed as sent');
  lost.end();
  await button(app, 'Retry').click();
  await expect(alert(app)).toHaveCount(0);
  delivery.end();
  await expectSentOnce(app, mock, ['Hello', 'Order 40 crates']);
});

test('a reload between the write and its reply leaves one message', async ({ app, mock, page }) => {
  await openSeededChat(app, mock);
  mock.faults.add({ kind: 'delay-delivery', messageType: 'user' });
  const reply = mock.faults.add({ kind: 'delay-reply', request: 'insertMessage' });
  await app.send('Order 40 crates');
  await reply.struck;
  await page.reload();
  await expect(app.sent).toHaveText(['Hello', 'Order 40 crates']);
  mock.faults.clear();
  await expectSentOnce(app, mock, ['Hello', 'Order 40 crates']);
});

for (const where of ['a conversation', 'a new chat']) {
  for (const reloads of [true, false]) {
    test(`text sent offline in ${where} is kept, with Retry${reloads ? ', after a reload' : ''}`, async ({
      app,
      mock,
      context,
      page,
    }) => {
      if (where === 'a new chat') await app.goto('/new/echo');
      else await openSeededChat(app, mock);
      await app.composer.fill('Order 40 crates');
      await context.setOffline(true);
      await app.composer.press('Enter');
      await expect(alert(app)).toContainText('Not confirmed as sent');
      await context.setOffline(false);
      if (reloads) await page.reload();
      await expect(app.sent.last()).toHaveText('Order 40 crates');
      await button(app, 'Retry').click();
      await expectSentOnce(app, mock, [...(where === 'a new chat' ? [] : ['Hello']), 'Order 40 crates']);
      expect(mock.inspect.conversations()).toHaveLength(1);
    });
  }
}

test('a first message whose every reply is lost once makes one conversation', async ({ app, mock }) => {
  for (const request of ['insertFolder', 'insertConversation', 'insertMessage'])
    mock.faults.add({ kind: 'lose-reply', request, times: 1 });
  await app.startChat('echo', 'Order 40 crates');
  await expectSentOnce(app, mock, ['Order 40 crates']);
  expect(mock.inspect.conversations()).toHaveLength(1);
});

test('Retry in two tabs sends an unsent message once', async ({ app, mock, openTab }) => {
  const id = await openSeededChat(app, mock);
  const down = mock.faults.add({ kind: 'fail-request', request: 'insertMessage' });
  await app.send('Order 40 crates');
  await expect(button(app, 'Retry')).toBeVisible();
  const other = await openTab(`/chat/${id}`);
  down.end();
  const held = mock.faults.add({ kind: 'delay-request', request: 'insertMessage' });
  for (const tab of [app, other]) await button(tab, 'Retry').click();
  held.end();
  for (const tab of [app, other]) await expectSentOnce(tab, mock, ['Hello', 'Order 40 crates']);
});

test('a message does not overtake the one before it', async ({ app, mock }) => {
  await openSeededChat(app, mock);
  const slow = mock.faults.add({ kind: 'delay-request', request: 'insertMessage', times: 1, ms: 1500 });
  await app.send('Cancel the order');
  await slow.struck;
  await app.send('No, keep it');
  await expectSentOnce(app, mock, ['Hello', 'Cancel the order', 'No, keep it']);
});

test('a message that the server holds but does not deliver says so, and arrives once', async ({ app, mock, page }) => {
  await page.clock.install();
  await openSeededChat(app, mock);
  const dropped = mock.faults.add({ kind: 'drop-delivery', messageType: 'user' });
  await app.send('Order 40 crates');
  await dropped.struck;
  await expect(async () => {
    await page.clock.fastForward(NOT_CONFIRMED_AFTER_MS);
    await expect(alert(app)).toContainText('has not delivered it', { timeout: 2000 });
  }).toPass();
  dropped.end();
  await expectSentOnce(app, mock, ['Hello', 'Order 40 crates']);
});

test('a message past the size limit is refused with the cause, and its text is kept', async ({ app, mock, page }) => {
  const id = await openSeededChat(app, mock);
  const text = 'A line of an overlong message. '.repeat(33_000);
  await app.composer.evaluate((field, value) => Object.assign(field, { value }).form, text);
  await page.evaluate(() => document.querySelector('[aria-label=Send]').click());
  await expect(alert(app)).toContainText(/1,?000,?000/);
  expect(await app.sent.last().evaluate((element) => element.textContent.length)).toBe(text.length);
  expect(storedTexts(mock, id, 'user')).toEqual(['Hello']);
});

test('Enter sends nothing while an IME is composing, nor with key code 229 just after', async ({ app, mock, page }) => {
  await openSeededChat(app, mock);
  const input = await page.context().newCDPSession(page);
  const pressEnter = (windowsVirtualKeyCode) =>
    input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode });
  await app.composer.focus();
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await pressEnter(13);
  await input.send('Input.insertText', { text: '日本' });
  // Safari ends the composition first, so only the key code tells that this Enter was the IME's.
  await pressEnter(229);
  await expect(app.composer).toHaveValue('日本');
  await pressEnter(13);
  await expectSentOnce(app, mock, ['Hello', '日本']);
});

test('a message written during an answer waits for it, and can be taken back until then', async ({ app, mock }) => {
  const id = await openSeededChat(app, mock);
  const { hold } = await startAnswer(app, mock);
  await app.send('Order 4 crates');
  await expect(app.messages.last()).toContainText('Not sent yet');
  await button(app, 'Edit').click();
  await expect(app.composer).toHaveValue('Order 4 crates');
  await app.send('Order 40 crates');
  await expect(app.messages.last()).toContainText('Not sent yet');
  expect(storedTexts(mock, id, 'user')).toEqual(['Hello', 'Go']);
  hold.release();
  await expectSentOnce(app, mock, ['Hello', 'Go', 'Order 40 crates']);
});
