import { AxeBuilder } from '@axe-core/playwright';
import { ConsolePage, expect, test } from '../src/testing/index.ts';
import { applied, button, expectShown, link, seedPlans, text } from './test-support/flows.ts';
import { WALKS } from './test-support/screens.ts';

const WCAG_22_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const PHONE = { width: 390, height: 844 };

async function violations(page, select) {
  // The page has no frames, so axe can run in one piece, which is much quicker.
  const results = await select(new AxeBuilder({ page }).setLegacyMode()).analyze();
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** Only colours differ between the themes, so the second one gets just the rules about colour. */
async function audit(page, screen) {
  await page.emulateMedia({ colorScheme: 'light' });
  expect.soft(await violations(page, (axe) => axe.withTags(WCAG_22_AA)), `${screen}, light`).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect
    .soft(await violations(page, (axe) => axe.withRules(['color-contrast', 'link-in-text-block'])), `${screen}, dark`)
    .toEqual([]);
  const cutOff = await page
    .locator('a, button, input, select, textarea')
    .evaluateAll((controls) =>
      controls
        .filter((control) => control.getBoundingClientRect().right > innerWidth)
        .map(({ outerHTML }) => outerHTML),
    );
  expect.soft(cutOff, `${screen}, controls beyond the right edge`).toEqual([]);
}

for (const viewport of [{ width: 1440, height: 900 }, PHONE]) {
  test.describe(`at ${viewport.width} px`, () => {
    test.use({ viewport, mockOptions: { seedQueue: true } });
    for (const [name, walk] of Object.entries(WALKS)) {
      test(`axe finds no WCAG 2.2 AA violation in either theme: ${name}`, async ({ app, page, mock }) => {
        test.slow();
        await walk(app, mock, (screen) => audit(page, screen));
      });
    }
  });
}

/** Reaches a control with the Tab key alone, within one round of the page, and presses Enter on it. */
async function tabAndEnter({ page }, control) {
  await expect(control).toBeEnabled();
  for (let press = 0; press < 40 && !(await control.evaluate((node) => node === document.activeElement)); press++) {
    await page.keyboard.press('Tab');
  }
  await expect(control).toBeFocused();
  await expect(control).toHaveCSS('outline-style', 'solid');
  await page.keyboard.press('Enter');
}

test('the whole job works by keyboard alone, with no shortcut', async ({ page, consoleUrl, mock }) => {
  const app = new ConsolePage(page, consoleUrl);
  await app.goto();
  await tabAndEnter(app, button(app, 'Try the demo'));
  await tabAndEnter(app, link(app, 'Start a chat'));
  await tabAndEnter(app, link(app, /^Release Manager/));
  await expect(app.composer).toBeFocused();
  await page.keyboard.type('Plan the release\n');
  await tabAndEnter(app, app.rejectButton);
  await page.keyboard.type('Drop task 3');
  await tabAndEnter(app, button(app, 'Reject and ask for a revision'));
  await expect(app.plan).toContainText('Revision 2');
  await tabAndEnter(app, link(app, /^Approvals/));
  await expect(page.getByRole('region', { name: 'Selected item' })).toBeVisible();
  await tabAndEnter(app, app.approveButton);
  for (const task of ['Run migrations', 'Roll out to everyone'])
    await tabAndEnter(app, button(app, `Continue: ${task}`));
  await expect(text(app, 'All clear')).toBeVisible();
  expect(mock.inspect.toolRuns()).toHaveLength(3);
});

test('closing the feedback form or a dialog gives the focus back', async ({ app, page, mock }) => {
  seedPlans(mock, ['Rota']);
  await tabAndEnter(app, app.rejectButton);
  await page.keyboard.press('Escape');
  await expect(app.rejectButton).toBeFocused();
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(app.rejectButton).toBeFocused();
});

test.describe('on a phone', () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test('the queue is one pane at a time, with the actions at the bottom', async ({ app, mock }) => {
    const [one, two] = seedPlans(mock, ['One', 'Two']);
    await expect(app.approvalRows).toHaveCount(2);
    await expect(app.plan).toBeHidden();
    await link(app, /^One/).tap();
    await expect(app.approvalRows.first()).toBeHidden();
    await expect(app.approveButton).toBeInViewport({ ratio: 1 });
    expect((await app.approveButton.boundingBox()).y).toBeGreaterThan(PHONE.height - 100);
    await app.approveButton.tap();

    await expectShown(app, 'Two');
    await app.reject('Drop task 2');
    await link(app, 'Back to the queue').tap();
    await expect(app.approvalRows).toHaveText([/Two.*Revision 2/]);
    expect(await applied(mock)).toEqual([
      ['approve', one.id],
      ['reject', two.id],
    ]);
  });

  test('a pause in the queue shows the summary of the step just done', async ({ app, chat }) => {
    await chat('release-manager', 'Plan the release');
    await app.approve();
    await expect(app.continueButton).toBeVisible();
    await link(app, /^Approvals/).tap();
    await app.approvalRows.getByRole('link').tap();
    await expect(app.page.getByRole('region', { name: 'Summary of the last step' })).toContainText('Task 1 of');
    await expect(app.continueButton).toBeInViewport({ ratio: 1 });
  });

  test('a chat is started, answered and left', async ({ app }) => {
    await link(app, 'Chats').tap();
    await link(app, 'New chat').tap();
    await link(app, /^Echo/).tap();
    await app.composer.fill('From my phone');
    await button(app, 'Send').tap();
    await expect(app.replies).toHaveText(['From my phone']);
    await link(app, 'Back to the chats').tap();
    await expect(link(app, /From my phone/)).toBeVisible();
  });
});
