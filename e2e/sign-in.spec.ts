import { ConsolePage, DEMO_ACCOUNT, expect, TEAMMATE_ACCOUNT, test } from '../src/testing/index.ts';
import { button, seedPlans, text } from './test-support/flows.ts';

async function signedOut(page, url, route = '/') {
  const app = new ConsolePage(page, url);
  await app.goto(route);
  return app;
}

async function signOut(app) {
  await button(app, 'Account and settings').click();
  await button(app, 'Sign out').click();
}

test.describe('on a first start', () => {
  test.use({ mockOptions: { seedQueue: true } });

  test('the demo opens on a queue that the demo agents have filled', async ({ page, consoleUrl }) => {
    const app = await signedOut(page, consoleUrl);
    await button(app, 'Try the demo').click();
    await expect(app.approvalRows).toHaveText([/Revision 2/, /sick leave/, /Release 2\.4/, /more currencies/]);
    await expect(page.getByTestId('plan-diff')).toContainText('Give Friday evening to Priya');
  });
});

test('a wrong password is named, and a link still leads where it pointed', async ({ page, consoleUrl, mock }) => {
  const { id } = mock.seed.conversation({ messages: [{ role: 'user', text: 'Linked to' }] });
  const app = await signedOut(page, consoleUrl, `/chat/${id}`);
  await app.submitSignIn({ ...DEMO_ACCOUNT, password: 'not-the-password' });
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await expect(page.getByRole('textbox', { name: 'Email' })).toHaveValue(DEMO_ACCOUNT.email);

  await app.signIn(DEMO_ACCOUNT);
  await expect(app.sent).toHaveText(['Linked to']);
  await page.reload();
  await expect(app.sent).toHaveText(['Linked to']);
});

test('an unreachable server is named, and the same form works once it is back', async ({ page, consoleUrl, mock }) => {
  const app = await signedOut(page, consoleUrl);
  await expect(button(app, 'Sign in')).toBeVisible();
  await mock.crash();
  await app.submitSignIn(DEMO_ACCOUNT);
  await expect(page.getByRole('alert')).toContainText(/reach/);

  await mock.restart();
  await button(app, 'Sign in').click();
  await expect(text(app, 'All clear')).toBeVisible();
});

test('a new account sees nothing of the others', async ({ page, consoleUrl, mock }) => {
  seedPlans(mock, ['Private']);
  const app = await signedOut(page, consoleUrl);
  await button(app, 'I need an account').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('New operator');
  await page.getByRole('textbox', { name: 'Email' }).fill('new@example.com');
  await page.getByRole('textbox', { name: 'Password' }).fill('long-enough-password');
  await button(app, 'Create account').click();
  await expect(text(app, 'All clear')).toBeVisible();
  await app.goto('/chats');
  await expect(text(app, 'No chats yet')).toBeVisible();
});

test('signing out ends every tab, and leaves nothing for the next user', async ({ app, page, mock, openTab }) => {
  seedPlans(mock, ['Private']);
  const tab = await openTab();
  await expect(tab.approvalRows).toHaveCount(1);
  await signOut(app);
  await expect(button(tab, 'Sign in')).toBeVisible();
  await expect(tab.page).toHaveTitle('Countersign');
  await expect.poll(() => mock.inspect.openSockets()).toBe(0);

  await page.reload();
  await app.signIn(TEAMMATE_ACCOUNT);
  await expect(text(app, 'All clear')).toBeVisible();
  await expect(page).toHaveURL(/#\/approvals$/);
});

test('signing out asks before it deletes a draft', async ({ app, page }) => {
  await app.goto('/new/echo');
  await app.composer.fill('Half a thought');
  await signOut(app);
  await button(app, 'Stay signed in').click();
  await expect(app.composer).toHaveValue('Half a thought');

  await signOut(app);
  await button(app, 'Delete drafts and sign out').click();
  await expect(button(app, 'Sign in')).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('Half a thought');
});

test('the theme follows the system until one is chosen, and the choice is kept', async ({ app, page }) => {
  const main = page.getByRole('main');
  const white = 'rgb(255, 255, 255)';
  await expect(main).toHaveCSS('background-color', white);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(main).not.toHaveCSS('background-color', white);

  await button(app, 'Account and settings').click();
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('Light');
  await page.reload();
  await expect(app.navigation).toBeVisible();
  await expect(main).toHaveCSS('background-color', white);
});
