import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { LAST_WORD, type SeedMessage } from '../workload.ts';
import { type AppName, type Bench, newPage, OURS, startConsole, startPeerServer } from './bench.ts';
import { buildPeer } from './build.ts';
import { byTestId, click, type Paint, timeToLoad, timeToPaint } from './paint.ts';

export const LAST_MESSAGE = { selector: byTestId('message'), text: LAST_WORD };
const LIST = { selector: byTestId('conversation-row') };

/** One conversation in any of the apps, which all offer the same test ids. */
export interface ChatApp {
  url: string;
  newPage(): Promise<Page>;
  /** What the server streams in reply to the next message. */
  scriptAnswer(answer: { text: string[]; durationMs: number }): Promise<unknown>;
}

export async function startChatApp(bench: Bench, name: AppName, history: SeedMessage[]): Promise<ChatApp> {
  if (name === OURS) {
    const { mock, url, newPage } = await startConsole(bench);
    await mock.run((server, messages) => server.seed.conversation({ messages }), history);
    return {
      url,
      newPage,
      scriptAnswer: (answer) => mock.run((server, round) => server.script('echo', [round]), answer),
    };
  }
  const path = buildPeer(name);
  const server = await startPeerServer(bench);
  const json = JSON.stringify(history.map((message, index) => ({ id: `m${index}`, ...message })));
  return {
    url: await server
      .run((state, value) => Object.assign(state, { history: value }).url, json)
      .then((url) => url + path),
    newPage: () => newPage(bench),
    scriptAnswer: (answer) => server.run((state, value) => void Object.assign(state, { answer: value }), answer),
  };
}

/** Lets a page finish what loading or opening set off, so that it is not charged to the next measurement. */
export async function settle(page: Page): Promise<void> {
  await sleep(300);
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 5000 })));
}

/** Loads the list of conversations, and times a click on its only row. */
export async function openChat(page: Page, url: string, text = LAST_WORD): Promise<Paint> {
  await timeToLoad(page, `${url}#/chats`, LIST);
  await settle(page);
  const paint = await timeToPaint(page, { ...LAST_MESSAGE, text }, () => click(page, LIST.selector));
  await settle(page);
  return paint;
}
