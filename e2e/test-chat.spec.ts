import { z } from '../src/mock/index.ts';
import { expect, test } from '../src/testing/index.ts';
import { button, call, downloadFrom, link, text } from './test-support/flows.ts';

const openInspector = ({ page }, name) => page.getByRole('tab', { name }).click();
const toolNamed = ({ page }, name) => page.getByTestId('inspector-tool').filter({ hasText: name });

async function startTest(app, agent, message) {
  await app.goto(`/test/${agent}`);
  await app.send(message);
  await expect(app.page).toHaveURL(new RegExp(`#/test/${agent}/.`));
}

test('the inspector shows the configuration, the run and the raw events', async ({ app, page, mock }) => {
  mock.script('shift-planner', [
    { ...call('list-shifts'), usage: { input: 1000, output: 10 } },
    { ...call('publish-rota'), usage: { input: 100, output: 10 } },
    { text: 'Cut o', finishReason: 'length', usage: { input: 100, output: 14 } },
  ]);
  await link(app, 'Test').click();
  await link(app, /^Shift Planner/).click();
  await expect(page.getByRole('tabpanel')).toContainText(/execution_mode.*approve_then_auto/);
  await toolNamed(app, 'assign-shift').getByText('assign-shift').click();
  await expect(toolNamed(app, 'assign-shift')).toContainText(/Schema.*assignee/s);

  await app.send('Publish it');
  await openInspector(app, 'Run');
  await expect(page.getByTestId('turn-summary')).toContainText(/First token: [\d.]+ m?s · Finish reason: length/);
  await expect(page.getByTestId('waterfall-row')).toHaveText([/list-shifts[\d.]+ m?s/, /publish-rotaRefused/]);
  await expect(page.getByTestId('token-use')).toHaveText('1,234 of 500,000 tokens');

  await page.keyboard.press('ArrowRight');
  const events = page.getByTestId('event-row');
  await page.getByRole('searchbox', { name: 'Filter events' }).fill('publish-rota');
  await expect(events).toContainText(['tool_call_started', 'tool_call_completed']);
  await page.getByRole('combobox', { name: 'Kind of event' }).selectOption('Server logs');
  await events.getByRole('button').click();
  await expect(events).toHaveText([/warn.*no plan is approved/s]);
});

test('a test conversation is marked, and stays out of the queue and the log', async ({ app, page }) => {
  await startTest(app, 'release-manager', 'Plan the release');
  await app.approve();
  await expect(app.continueButton).toBeVisible();
  await expect(page).toHaveTitle('Countersign');
  await app.goto('/approvals');
  await expect(text(app, 'All clear')).toBeVisible();
  await app.goto('/decisions');
  await expect(text(app, 'No decisions in this period')).toBeVisible();
  await app.goto('/chats');
  await page.getByTestId('conversation-row').getByText('Test', { exact: true }).click();
  await expect(page.getByRole('tablist', { name: 'Inspector' })).toBeVisible();
  await expect(app.continueButton).toBeVisible();
});

test('Run again repeats the prompts and waits at the gate, and Restart starts afresh', async ({ app, page, mock }) => {
  await startTest(app, 'shift-planner', 'Plan next week');
  await app.approve();
  await app.expectPlan('completed');
  await app.expectIdle();
  await app.send('Show the shift board');
  await expect(app.replies.last()).toContainText('shifts are open');

  await button(app, 'Run again').click();
  await app.expectPlan('pending_approval');
  await expect(button(app, 'Skip the remaining 1 prompt')).toBeVisible();
  await expect(app.sent).toHaveText(['Plan next week']);
  await app.approve();
  await expect(app.replies.last()).toContainText('shifts are open');
  expect(mock.inspect.toolRuns(page.url().split('/').at(-1))).toHaveLength(5);

  await button(app, 'Restart').click();
  await expect(app.messages).toHaveCount(0);
  expect(mock.inspect.conversations()).toHaveLength(2);
});

test('Save as test gives a recording that replays through the same gates', async ({ app, page, mock, replay }) => {
  await startTest(app, 'shift-planner', 'Plan next week');
  await app.reject('Drop task 4');
  await expect(app.plan).toContainText('Revision 2');
  await app.approve();
  await app.expectPlan('completed');
  await mock.idle();
  const { name, path } = await downloadFrom(app, 'Save as test');
  expect(name).toBe('shift-planner.recording.json');

  await page.goto('about:blank');
  expect(await replay(path)).toMatchObject({ toolRuns: [], plans: [{ status: 'cancelled' }, { status: 'completed' }] });
});

test('a server without a test mode is said to run tools for real', async ({ app, page }) => {
  await page.route('**/config.json', async (route) => {
    const config = await (await route.fetch()).json();
    await route.fulfill({ json: { ...config, capabilities: undefined } });
  });
  await app.goto('/test/shift-planner');
  await page.reload();
  await expect(text(app, 'tools run for real')).toBeVisible();
  await toolNamed(app, 'list-shifts').getByText('list-shifts').click();
  await expect(toolNamed(app, 'list-shifts').getByText('Schema', { exact: true })).toBeVisible();
  await expect(button(app, 'Call the tool')).toBeHidden();
});

test.describe('with a tool of one’s own', () => {
  const place = {
    name: 'place',
    description: 'Places an order.',
    inputSchema: z.object({
      book: z.string(),
      copies: z.int().max(50),
      rush: z.boolean(),
      tags: z.array(z.string()).optional(),
    }),
    async execute(input, step) {
      await step.emit('Calling the supplier');
      return { ...input, mode: step.mode };
    },
  };
  test.use({
    mockConfig: {
      plugins: { orders: (server) => server.registerTool(place) },
      agents: [{ name: 'buyer', tools: ['orders.place', 'orders.lost'], script: () => ({ text: 'Ordered.' }) }],
    },
  });

  test('a form made from the schema calls it with no model', async ({ app, page, mock }) => {
    await app.goto('/test/buyer');
    await toolNamed(app, 'place').locator('summary').click();
    await page.getByRole('textbox', { name: 'book' }).fill('Emma');
    await page.getByRole('spinbutton', { name: 'copies' }).fill('51');
    await page.getByRole('combobox', { name: 'rush' }).selectOption('false');
    await page.getByRole('textbox', { name: 'tags' }).fill('[gift');
    await button(app, 'Call the tool').click();
    await expect(page.getByRole('alert')).toContainText('"tags" is not valid JSON');

    await page.getByRole('textbox', { name: 'tags' }).fill('["gift"]');
    await button(app, 'Call the tool').click();
    await expect(page.getByTestId('tool-trial')).toContainText(/Failed.*copies/s);

    await page.getByRole('spinbutton', { name: 'copies' }).fill('2');
    await button(app, 'Call the tool').click();
    await expect(page.getByTestId('tool-trial')).toContainText(
      /Done.*supplier.*"copies": 2,.*"rush": false.*"mode": "test"/s,
    );
    expect(mock.inspect.conversations()).toEqual([]);
  });

  test('a missing tool shows before anyone chats', async ({ app }) => {
    await app.goto('/test/buyer');
    await expect(app.chat).toContainText(/lists tools that the server does not show.*lost/);
    await expect(toolNamed(app, 'lost')).toContainText('Missing');
  });
});
