import { expect, Hold, test } from '../src/testing/index.ts';
import { button, expectLive, expectShown, listen, seedPlans, text } from './test-support/flows.ts';

/** A headless browser has no desktop, so this stands in for it and for the user's answer to its prompt. */
async function fakeDesktop({ page }, answer) {
  await page.context().addInitScript((answer) => {
    window.notifications = [];
    window.Notification = class {
      static get permission() {
        return localStorage.getItem('desktop-permission') ?? 'default';
      }
      static requestPermission = async () => localStorage.setItem('desktop-permission', answer);
      constructor(title, { body }) {
        this.text = `${title}: ${body}`;
        window.notifications.push(this);
      }
      close() {}
    };
  }, answer);
  await page.reload();
}

async function notified(...tabs) {
  const lists = tabs.map(({ page }) => page.evaluate(() => window.notifications.map(({ text }) => text)));
  return (await Promise.all(lists)).flat().sort();
}

async function askForNotifications(app) {
  await button(app, 'Account and settings').click();
  const toggle = app.page.getByRole('checkbox', { name: 'Desktop notifications' });
  await toggle.click();
  return toggle;
}

test('the title and the icon count what waits, on any screen', async ({ app, page, mock }) => {
  const icon = page.locator('link[rel=icon]');
  await app.goto('/decisions');
  await expect(page).toHaveTitle('Countersign');
  seedPlans(mock, ['One', 'Two']);
  await expect(page).toHaveTitle('(2) Countersign');
  await expect(icon).toHaveAttribute('href', new RegExp(encodeURIComponent('>2</text>')));

  await app.goto('/approvals');
  await app.approve();
  await expectShown(app, 'Two');
  await app.approve();
  await expect(page).toHaveTitle('Countersign');
  await expect(icon).toHaveAttribute('href', /icon\.svg$/);
});

test('notifications come on request, one for each plan however many tabs are open', async ({ app, mock, openTab }) => {
  await fakeDesktop(app, 'granted');
  const tabs = [app, await openTab('/decisions'), await openTab('/chats')];
  for (const tab of tabs) await expectLive(tab);
  const ears = await Promise.all(tabs.map(listen));
  const arrive = async (title) => {
    seedPlans(mock, [title]);
    for (const heard of ears) await expect.poll(heard).toContain(`New plan from Shift Planner: ${title}`);
  };
  await arrive('Unasked');
  await expect(await askForNotifications(app)).toBeChecked();
  await arrive('One');
  await arrive('Two');
  await expect
    .poll(() => notified(...tabs))
    .toEqual(['One', 'Two'].map((title) => `New plan from Shift Planner: ${title}`));
});

test('a click on a notification opens its plan', async ({ app, page, mock }) => {
  seedPlans(mock, ['Already waiting']);
  await fakeDesktop(app, 'granted');
  await expectShown(app, 'Already waiting');
  await askForNotifications(app);
  await app.goto('/decisions');
  seedPlans(mock, ['Just in']);
  await expect.poll(() => notified(app)).toEqual(['New plan from Shift Planner: Just in']);
  await page.evaluate(() => window.notifications[0].onclick());
  await expectShown(app, 'Just in');
});

test('a refused permission is explained, and the setting stays off', async ({ app }) => {
  await fakeDesktop(app, 'denied');
  const toggle = await askForNotifications(app);
  await expect(text(app, 'The browser does not allow notifications here')).toBeVisible();
  await expect(toggle).not.toBeChecked();
});

test('a screen reader hears a finished reply and a new plan once each, and no token', async ({ app, page, mock }) => {
  const { id } = mock.seed.conversation({ agent: 'shift-planner', messages: [{ role: 'assistant', text: 'Old' }] });
  const hold = new Hold();
  mock.script('shift-planner', [{ text: ['One ', 'two ', hold, 'three.'] }]);
  const heard = await listen(app);
  await app.openChat(id);
  await app.send('Count');
  await expect(app.replies).toHaveText(['Old', 'One two']);
  expect(await heard()).toEqual([]);
  await expect(page.locator('[aria-live], [role=log], [role=status], [role=alert]').getByText('One two')).toHaveCount(
    0,
  );

  hold.release();
  await app.expectIdle();
  await app.send('Plan next week');
  await expect
    .poll(heard)
    .toEqual(['Reply: One two three.', "New plan from Shift Planner: Cover next week's open shifts"]);
});
