import { expect, Hold } from '../../src/testing/index.ts';

export const NOT_CONFIRMED_AFTER_MS = 15_000;

export const button = (app, name) => app.page.getByRole('button', { name, exact: true });
export const alert = (app) => app.page.getByRole('main').getByRole('alert');
export const connection = (app) => app.page.getByTestId('connection');
export const expectLive = (app) => expect(connection(app)).toHaveText('Live');

/** A conversation with one exchange in it, on screen. */
export async function openSeededChat(app, mock, seed = {}) {
  const messages = [
    { role: 'user', text: 'Hello' },
    { role: 'assistant', text: 'Hi' },
  ];
  const { id } = mock.seed.conversation({ messages, ...seed });
  await app.openChat(id);
  await expect(app.replies.last()).toHaveText((seed.messages ?? messages).at(-1).text);
  await expectLive(app);
  return id;
}

/** A plan that waits for a decision, on screen in its conversation. */
export async function openPlan(app, mock, agent = 'shift-planner', plan = true) {
  const { id } = mock.seed.conversation({ agent, plan });
  await app.openChat(id);
  await expect(app.approveButton).toBeVisible();
  await expectLive(app);
  return id;
}

/** Sends "Go", and holds the answer after its first words. */
export async function startAnswer(app, mock, start = 'The first half', end = ' and the second.') {
  const hold = new Hold();
  mock.script('echo', [{ text: [start, hold, end] }]);
  await app.send('Go');
  await expect(app.replies.last()).toHaveText(start);
  return { hold, whole: start + end };
}

export function storedTexts(mock, id, role) {
  return mock.inspect
    .messages(id)
    .filter(({ properties }) => properties.role === role && properties.message_type === 'chat')
    .map(({ properties }) => properties.body.content);
}

export const decisionsApplied = (mock, id) => mock.inspect.planActions(id).map(({ action }) => action);

/**
 * From now on, reloads included, collects those of the words or selectors that were in the page even for one frame.
 * An assertion that polls would miss a flash.
 */
export async function watchFor(page, { words = [], selectors = [] }) {
  const seen = new Set();
  await page.exposeFunction('reportSeen', (what) => void seen.add(what));
  const watch = ({ words, selectors }) => {
    const look = () => {
      const text = document.documentElement?.textContent ?? '';
      for (const word of words) if (text.includes(word)) window.reportSeen(word);
      for (const selector of selectors) if (document.querySelector(selector)) window.reportSeen(selector);
    };
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true });
    look();
  };
  await page.addInitScript(watch, { words, selectors });
  await page.evaluate(watch, { words, selectors });
  return async () => {
    await page.evaluate(() => window.reportSeen(''));
    return [...seen].filter(Boolean);
  };
}

export const browserStorage = (page) => page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage }));

export const returnToTab = (page) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
