import { expect, test } from '../src/testing/index.ts';
import { call, draft } from './test-support/flows.ts';

test('a call is open while it runs and one line when done, also after a reload', async ({ app, page, mock }) => {
  const hold = mock.holdTool('list-shifts');
  mock.script('shift-planner', [call('list-shifts', { day: 'Monday' }), { text: 'Here it is.' }]);
  await app.startChat('shift-planner', 'Monday?');
  const running = /list-shifts\d+ sRunning.*Arguments.*Monday/s;
  await expect(app.toolCalls).toHaveText([running]);
  await page.reload();
  await expect(app.toolCalls).toHaveText([running]);

  hold.release();
  const done = /^list-shifts[\d.]+ m?sDone$/;
  await expect(app.toolCalls).toHaveText([done]);
  await app.expectIdle();
  await page.reload();
  await expect(app.toolCalls).toHaveText([done]);
  await app.toolCalls.getByRole('button', { expanded: false }).click();
  await expect(app.toolCalls).toContainText(/Arguments.*Monday.*Result.*07:00/s);
  await expect(app.toolCalls).not.toContainText('__raisin_context');
});

test('a failed call, a returned error and a refused call each say what they are', async ({ app, page, mock, chat }) => {
  mock.script('release-manager', [
    call('read-deploy-log', { environment: 'sandbox' }),
    call('release-status', {}, { result: { error: 'Try later' } }),
    call('run-migrations'),
    { text: 'Nothing worked.' },
  ]);
  const { toolRuns } = await chat('release-manager', 'Try everything');
  expect(toolRuns.map(({ tool }) => tool)).toEqual(['read-deploy-log']);
  const rows = [/Failed.*No environment is named/s, /Returned an error.*Try later/s, /Refused, not run.*Plan first/s];
  await expect(app.toolCalls).toHaveText(rows);
  await page.reload();
  await expect(app.toolCalls).toHaveText(rows);
});

test('a result of 0 or false is shown', async ({ app, mock, chat }) => {
  mock.script('echo', [call('count', {}, { result: 0 }), call('check', {}, { result: false }), { text: 'Done.' }]);
  await chat('echo', 'Count and check');
  for (const name of [/^count/, /^check/]) await app.toolCalls.getByRole('button', { name }).click();
  await expect(app.toolCalls).toHaveText([/Result.*0/s, /Result.*false/s]);
});

test('a tool that ran while a plan waited is flagged, in the chat and in the queue', async ({ app, mock, chat }) => {
  mock.script('shift-planner', [
    call('list-shifts'),
    call('create-plan', draft('Rota', 'Publish')),
    call('list-shifts', { day: 'Monday' }),
    { text: 'I had another look.' },
  ]);
  await chat('shift-planner', 'Plan the rota');
  await expect(app.toolCalls).toHaveCount(1);
  await expect(app.chat).not.toContainText('Ran before approval');

  await app.send('Look again');
  await app.confirmSend();
  await expect(app.toolCalls.last()).toContainText('Ran before approval');
  await expect(app.toolCalls.first()).not.toContainText('Ran before approval');
  await app.goto('/approvals');
  await app.page.reload();
  await expect(app.plan).toContainText(/Ran before approval.*list-shifts/);
});
