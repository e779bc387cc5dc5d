import { expect, test } from '../src/testing/index.ts';
import { applied, button, expectShown, pressWhenArmed, seedPlans, tasksRun, text } from './test-support/flows.ts';

/** Decides on the plan shown with the mouse. Keys that wrongly worked before it would show in the backend's log. */
async function expectOnlyRejectionOf(app, mock, { id }) {
  await app.reject();
  await expect.poll(() => applied(mock)).toEqual([['reject', id]]);
}

test('j and k move, a and r decide, and the selection moves on', async ({ app, page, mock }) => {
  const [one, two, three] = seedPlans(mock, ['One', 'Two', 'Three']);
  await expect(app.approvalRows).toHaveCount(3);
  for (const [key, title] of Object.entries({ k: 'One', j: 'Two' })) {
    await page.keyboard.press(key);
    await expectShown(app, title);
  }
  await pressWhenArmed(app, 'a');
  await expectShown(app, 'Three');

  await pressWhenArmed(app, 'r');
  await page.keyboard.type('Drop task 2');
  await page.keyboard.press('Control+Enter');
  await expectShown(app, 'One');
  await pressWhenArmed(app, 'a');
  await expect
    .poll(() => applied(mock))
    .toEqual([
      ['approve', two.id],
      ['reject', three.id],
      ['approve', one.id],
    ]);
  expect(mock.inspect.planActions(three.id)[0].feedback).toBe('Drop task 2');
});

test('c continues a paused plan by one task', async ({ app, mock }) => {
  mock.seed.conversation({ agent: 'release-manager', plan: true });
  await pressWhenArmed(app, 'a');
  await pressWhenArmed(app, 'c');
  await expect(app.continueButton).toHaveText('Continue: Start a 10% canary');
  expect(await tasksRun(mock)).toEqual(['Deploy to staging', 'Run migrations']);
});

test('j keeps the selected row of a long queue in view', async ({ app, page, mock }) => {
  seedPlans(
    mock,
    Array.from({ length: 40 }, (_, index) => `Plan ${index + 1}`),
  );
  await expectShown(app, 'Plan 1');
  await expect(page).toHaveTitle('(40) Countersign');
  for (let press = 0; press < 29; press++) await page.keyboard.press('j');
  await expectShown(app, 'Plan 30');
  await expect(app.approvalRows.locator('[aria-current]')).toBeInViewport();
});

test('a key or a click just after the item changes decides nothing', async ({ app, page, mock }) => {
  await page.clock.install();
  await page.reload();
  const [, two] = seedPlans(mock, ['One', 'Two']);
  await expect(app.approvalRows).toHaveCount(2);
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 2000));
  await page.keyboard.press('j');
  await expectShown(app, 'Two');
  await page.keyboard.press('a');
  await app.approveButton.click({ force: true });
  await page.clock.resume();
  await expectOnlyRejectionOf(app, mock, two);
});

test('a held key approves one plan, not the next as well', async ({ app, page, mock }) => {
  const [one, two] = seedPlans(mock, ['One', 'Two']);
  await expect(app.approvalRows).toHaveCount(2);
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  await page.keyboard.down('a');
  await expectShown(app, 'Two');
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await expect.poll(() => applied(mock)).toEqual([['approve', one.id]]);
  mock.inspect.reset();
  await expectOnlyRejectionOf(app, mock, two);
});

test('keys are dead in text fields, under the help, and with a modifier', async ({ app, page, mock }) => {
  const [first] = seedPlans(mock, ['ajar', 'ajar too']);
  await expect(app.approveButton).toHaveAttribute('aria-keyshortcuts', 'a');
  await page.keyboard.type('/ajar');
  await expect(page.getByRole('searchbox')).toHaveValue('ajar');
  await app.composer.pressSequentially('jar');
  await app.composer.blur();
  await page.keyboard.press('Control+a');
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await page.keyboard.type('aj');
  await page.keyboard.press('Escape');
  await expectOnlyRejectionOf(app, mock, first);
});

test('Escape leaves the filter with its text, so that the matches can be triaged', async ({ app, page, mock }) => {
  seedPlans(mock, ['Stock', 'Rota one', 'Rota two']);
  await expect(app.approvalRows).toHaveCount(3);
  await page.keyboard.type('/rota');
  await page.keyboard.press('Escape');
  await page.keyboard.press('j');
  await expectShown(app, 'Rota one');
  await expect(app.approvalRows).toHaveCount(2);
});

test('x selects plans for a bulk decision', async ({ app, page, mock }) => {
  seedPlans(mock, ['One', 'Two', 'Three']);
  await expect(app.approvalRows).toHaveCount(3);
  await page.keyboard.type('xjjx');
  await button(app, 'Review 2 plans').press('Enter');
  await expect(page.getByRole('dialog').getByRole('article').getByRole('heading')).toHaveText(['One', 'Three']);
});

test('single-key shortcuts can be switched off, for good', async ({ app, page, mock }) => {
  const [first] = seedPlans(mock, ['One', 'Two']);
  await button(app, 'Account and settings').click();
  await page.getByRole('checkbox', { name: 'Single-key shortcuts' }).uncheck();
  await page.reload();
  await expect(app.approveButton).toBeEnabled();
  await page.keyboard.type('aj?');
  await expect(text(app, 'Keyboard shortcuts')).toBeHidden();
  await expectOnlyRejectionOf(app, mock, first);
});
