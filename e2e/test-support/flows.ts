import { readFile } from 'node:fs/promises';
import { expect } from '../../src/testing/index.ts';

export const call = (name, input = {}, outcome = undefined) => ({ toolCalls: [{ name, arguments: input, outcome }] });
export const setTask = (number, status) => call('update-task', { task_id: number, status });
export const draft = (title, ...tasks) => ({ title, tasks: tasks.map((task) => ({ title: task })) });

/** One waiting plan for each title, oldest first, each in a conversation of its own. */
export function seedPlans(mock, titles, agent = 'shift-planner') {
  return mock.seed.conversations(
    titles.map((title, index) => ({
      agent,
      title: `About ${title}`,
      plan: draft(title, `Prepare ${title}`, `Finish ${title}`),
      endedAt: new Date(Date.now() - (titles.length - index) * 1000),
    })),
  );
}

/** Every decision that the backend has applied, once it has nothing left to do. */
export async function applied(mock) {
  await mock.idle();
  return mock.inspect.planActions().map(({ action, conversationId }) => [action, conversationId]);
}

/** The tasks in which a tool has run, once the backend has nothing left to do. */
export async function tasksRun(mock) {
  await mock.idle();
  return mock.inspect.toolRuns().map(({ taskTitle }) => taskTitle);
}

export const button = ({ page }, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const link = ({ page }, name) => page.getByRole('link', { name });
export const text = ({ page }, words) => page.getByText(words).filter({ visible: true });
export const expectLive = ({ page }) => expect(page.getByTestId('connection')).toHaveText('Live');
export const expectShown = (app, title) => expect(app.plan.getByRole('heading')).toHaveText(title);

/** Presses a decision key once its button says that the key is live. */
export async function pressWhenArmed({ page }, key) {
  await expect(page.locator(`[aria-keyshortcuts=${key}]`)).toBeVisible();
  await page.keyboard.press(key);
}

export async function downloadFrom(app, buttonName) {
  const [download] = await Promise.all([app.page.waitForEvent('download'), button(app, buttonName).click()]);
  const path = await download.path();
  return { name: download.suggestedFilename(), path, content: await readFile(path, 'utf8') };
}

/** Gives a reader of everything added to the page's live region from now on. */
export async function listen({ page }) {
  const heard = await page.getByTestId('announcer').evaluateHandle((region) => {
    const lines = [];
    new MutationObserver((changes) => {
      for (const { addedNodes } of changes) lines.push(...[...addedNodes].map((node) => node.textContent));
    }).observe(region, { childList: true, subtree: true });
    return lines;
  });
  return () => heard.jsonValue();
}
