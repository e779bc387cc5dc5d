import { readFile } from 'node:fs/promises';
import { expect, test } from '../../src/testing/index.ts';
import { button, decisionsApplied, openPlan, openSeededChat, startAnswer } from './support.ts';

const PREVIEW_CHARACTERS = 50_000;

async function showResults(app, mock, results) {
  await openSeededChat(app, mock);
  mock.script('echo', [
    { toolCalls: results.map((result) => ({ name: 'lookup', outcome: { result } })) },
    { text: 'Done.' },
  ]);
  await app.send('Go');
  await expect(app.replies).toHaveText(['Hi', 'Done.']);
}

for (const [what, make] of [
  ['a 5 MB string', () => 'x'.repeat(5_000_000)],
  ['5 MB of rows', () => Array.from({ length: 50_000 }, (_, id) => ({ id, note: 'n'.repeat(80) }))],
  ['1,500 levels', () => JSON.parse(`${'{"in":'.repeat(1500)}1${'}'.repeat(1500)}`)],
]) {
  test(`a tool result of ${what} shows a bounded preview, and downloads whole`, async ({ app, mock, page }) => {
    const result = make();
    await showResults(app, mock, [result]);
    await app.toolCalls.getByRole('button').click();
    await expect(app.toolCalls).toContainText('This preview is cut');
    expect((await app.toolCalls.textContent()).length).toBeLessThan(PREVIEW_CHARACTERS);
    const [download] = await Promise.all([page.waitForEvent('download'), button(app, 'Download all').click()]);
    expect((await readFile(await download.path(), 'utf8')) === JSON.stringify(result), 'the file is the result').toBe(
      true,
    );
    await app.send('Still usable');
    await expect(app.replies.last()).toHaveText('Still usable');
  });
}

test('results of 0, false and "" are shown, live and after a reload', async ({ app, mock, page }) => {
  const expectValues = async () => {
    await expect(app.toolCalls.and(page.locator('[data-status=completed]'))).toHaveCount(3);
    for (const call of await app.toolCalls.all()) await call.getByRole('button').click();
    await expect(app.toolCalls).toHaveText([/Result0$/, /Resultfalse$/, /Result""$/]);
  };
  await showResults(app, mock, [0, false, '']);
  await expectValues();
  await page.reload();
  await expectValues();
});

test('a plan of 500 tasks can be read to its end and approved', async ({ app, mock }) => {
  const tasks = Array.from({ length: 500 }, (_, index) => ({
    title: `Move shelf ${index + 1}`,
    description: 'With care.',
  }));
  const id = await openPlan(app, mock, 'migration-advisor', { title: 'Move everything', tasks });
  await expect(app.tasks).toHaveCount(500);
  await app.tasks.first().scrollIntoViewIfNeeded();
  await expect(app.approveButton).toBeInViewport();
  await app.tasks.last().scrollIntoViewIfNeeded();
  await expect(app.tasks.last()).toContainText('500. Move shelf 500With care.');
  await app.approve();
  await app.expectPlan('in_progress');
  expect(decisionsApplied(mock, id)).toEqual(['approve']);
});

test('a malformed row costs only itself, live and after a reload', async ({ app, mock, page }) => {
  const id = await openSeededChat(app, mock);
  mock.seed.conversation({ agent: 'shift-planner', plan: true });
  const rows = [
    { role: 7, body: [null] },
    { role: 'assistant', message_type: 'hologram', body: { content: 'New kind' } },
    {
      role: 'assistant',
      message_type: 'ai_plan',
      data: { status: 'pending_approval', title: 'Broken', tasks: 'many' },
    },
  ];
  for (const row of rows) mock.seed.row(id, row);
  await app.send('And on');
  const expectOnlyRowsLost = async () => {
    await expect(page.getByText('One message cannot be shown')).toHaveCount(rows.length);
    await expect(app.replies).toHaveText(['Hi', 'And on']);
    await expect(app.approveButton).toBeHidden();
    await expect(app.navigation).toContainText('1 waiting');
  };
  await expectOnlyRowsLost();
  await page.reload();
  await expectOnlyRowsLost();
});

test('unknown and malformed events do not disturb the answer around them', async ({ app, mock }) => {
  const id = await openSeededChat(app, mock);
  const { hold, whole } = await startAnswer(app, mock);
  for (const event of [
    { type: 'hologram' },
    { type: 'text_chunk', text: { a: 1 } },
    { type: 'tool_call_started' },
    '{"type":',
    'null',
  ])
    mock.seed.event(id, event);
  mock.seed.event(id, { type: 'text_chunk', text: ' goes on' });
  await expect(app.replies).toHaveText(['Hi', 'The first half goes on']);
  hold.release();
  await expect(app.replies).toHaveText(['Hi', whole]);
  await app.expectIdle();
});
