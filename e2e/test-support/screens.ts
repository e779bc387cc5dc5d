import { expect, TEAMMATE_ACCOUNT } from '../../src/testing/index.ts';
import { button, call, link, text } from './flows.ts';

const MARKDOWN = `## Findings\n\nSome **bold** text and [a link](https://example.com).\n\n| Day | Who |\n|---|---|\n| Mon | Ana |\n\n\`\`\`ts\n// A comment\nconst staff: string[] = ['Ana', 'Ben'].filter((name) => name.length > 2 && name !== 'somebody else entirely');\n\`\`\``;

const closeDialog = ({ page }) => page.keyboard.press('Escape');

async function openItem(app, title) {
  await app.goto('/approvals');
  await app.approvalRows.getByRole('link', { name: title }).click();
  await expect(app.page.getByRole('region', { name: 'Selected item' })).toContainText(title);
}

/** Walks that between them pass every screen and dialog, on a mock with a seeded queue. `at` is called at each. */
export const WALKS = {
  async queue(app, mock, at) {
    mock.seed.conversation({
      messages: [{ role: 'assistant', text: 'The provider is overloaded', finishReason: 'error' }],
    });
    await app.page.reload();
    await expect(app.approvalRows).toHaveCount(5);
    await at('queue');
    for (const box of await app.approvalRows.getByRole('checkbox').all()) await box.check();
    await button(app, 'Review 2 plans').click();
    await expect(button(app, 'Approve 2 plans')).toBeEnabled();
    await at('bulk review');
    await closeDialog(app);

    await openItem(app, 'open shifts');
    await app.rejectButton.click();
    await button(app, 'Add a note on task 1').click();
    await at('revision with feedback');
    await openItem(app, 'Release 2.4');
    await at('step pause');
    await openItem(app, 'currencies');
    await at('manual plan');
    await openItem(app, 'overloaded');
    await button(app, 'Dismiss').click();
    await expect(button(app, 'Undo')).toBeVisible();
    await at('dismissal');

    await app.goto('/approvals');
    await button(app, 'Review 2 plans').click();
    mock.faults.add({ kind: 'fail-job', times: 1 });
    await button(app, 'Approve 2 plans').click();
    await expect(app.page.getByRole('dialog').getByRole('alert')).toBeVisible();
    await at('bulk results');
  },

  async chats(app, mock, at) {
    await app.goto('/chats');
    await expect(link(app, /Sick leave cover/)).toBeVisible();
    await at('chats');
    await link(app, /Sick leave cover/).click();
    await app.send('Why Priya?');
    await expect(button(app, 'Keep editing')).toBeVisible();
    await at('plan in a chat');
    for (const name of ['Rename conversation', 'Delete conversation']) {
      await button(app, name).click();
      await expect(app.page.getByRole('dialog')).toBeVisible();
      await at(name);
      await closeDialog(app);
    }
    await app.goto('/new');
    await expect(link(app, TEAMMATE_ACCOUNT.displayName)).toBeVisible();
    await at('new chat');

    const hold = mock.holdTool('release-status');
    const failing = call('read-deploy-log', { environment: 'sandbox' });
    mock.script('release-manager', [
      { thought: 'The log may help.', text: MARKDOWN, ...failing },
      call('release-status'),
    ]);
    await app.startChat('release-manager', 'What went wrong?');
    await expect(app.toolCalls.last()).toContainText('release-status');
    await at('tool calls');
    await app.page.getByTestId('timeline').evaluate((timeline) => timeline.scrollTo(0, 0));
    await button(app, 'Reasoning').click();
    await at('markdown');
    hold.release();
  },

  async 'decisions, test chat and account'(app, mock, at) {
    const { page } = app;
    await app.goto('/decisions');
    await button(app, /open shifts/).click();
    await at('decisions');
    await app.goto('/test');
    await expect(link(app, /^Echo/)).toBeVisible();
    await at('agents to test');
    await link(app, /^Shift Planner/).click();
    await expect(button(app, 'Show the shift board')).toBeVisible();
    await at('new test chat');
    await button(app, 'Show the shift board').click();
    await expect(app.replies.getByRole('table')).toBeVisible();
    if (await button(app, 'Inspector').isVisible()) await button(app, 'Inspector').click();
    await page.locator('summary', { hasText: 'list-shifts' }).click();
    await button(app, 'Call the tool').click();
    await expect(page.getByTestId('tool-trial')).toBeVisible();
    for (const name of ['Agent', 'Run', 'Events']) {
      await page.getByRole('tab', { name }).click();
      await at(`inspector ${name}`);
    }

    await button(app, 'Account and settings').click();
    await expect(button(app, 'Sign out')).toBeVisible();
    await at('account menu');
    await button(app, 'Shortcuts').click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await at('shortcuts');
    await closeDialog(app);
    await app.goto('/new/echo');
    await app.composer.fill('A draft');
    await mock.crash();
    await expect(text(app, 'may be out of date')).toBeVisible();
    await at('offline');
    await button(app, 'Account and settings').click();
    await button(app, 'Sign out').click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await at('sign-out');
    await button(app, 'Delete drafts and sign out').click();
    await button(app, 'Try the demo').click();
    await expect(page.getByRole('alert')).toBeVisible();
    await at('sign-in');
  },
};
