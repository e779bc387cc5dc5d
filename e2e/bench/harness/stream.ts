import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { END_OF_ANSWER } from '../workload.ts';
import { percentile, type Work, workDuring } from './meter.ts';

const KEYS = 100;
const COMPOSER = 'textarea[aria-label="Message"]';

interface Watch {
  keyToPaint: number[];
  longTasks: number[];
  updates: number[];
  ended: Promise<void>;
}

declare global {
  interface Window {
    stream: Watch;
  }
}

export interface StreamResult extends Work {
  keyP95Ms: number;
  longTasks: number;
  updatesPerSecond: number;
}

/** Runs in the page. It ends after the frame in which the turn is over and the whole answer is shown as stored. */
function watch(lastWord: string): void {
  const chat = document.querySelector('[data-testid=chat]') as HTMLElement;
  const timeline = chat.querySelector('[data-testid=timeline]') as HTMLElement;
  const afterFrame = (task: () => void): number =>
    requestAnimationFrame(() => scheduler.postTask(task, { priority: 'user-blocking' }));
  const isOver = (): boolean =>
    chat.dataset.turn === 'idle' &&
    !timeline.querySelector('[data-state=live], [data-state=sending]') &&
    timeline.textContent.includes(lastWord);

  const ended = new Promise<void>((resolve, reject) => {
    setTimeout(() => reject(new Error('The answer did not end within a minute.')), 60_000);
    const onChange = (): unknown => isOver() && afterFrame(resolve);
    new MutationObserver(onChange).observe(chat, { subtree: true, attributeFilter: ['data-turn', 'data-state'] });
    new MutationObserver(() => {
      const now = performance.now();
      // Changes within half a frame are one update to the eye.
      if (now - (window.stream.updates.at(-1) ?? 0) > 8) window.stream.updates.push(now);
      onChange();
    }).observe(timeline, { subtree: true, childList: true, characterData: true });
  });
  window.stream = { keyToPaint: [], longTasks: [], updates: [], ended };
  new PerformanceObserver((list) => {
    window.stream.longTasks.push(...list.getEntries().map((entry) => entry.duration));
  }).observe({ type: 'longtask' });
  addEventListener('keydown', ({ key, timeStamp }) => {
    if (key !== 'Enter') afterFrame(() => window.stream.keyToPaint.push(performance.now() - timeStamp));
  });
}

/** Keys go out on schedule, however far behind the page is. */
async function type(page: Page, durationMs: number): Promise<void> {
  const start = performance.now();
  const presses: Promise<void>[] = [];
  for (let key = 1; key <= KEYS; key++) {
    // Not a whole number of frames apart, so that keys fall on every phase of a frame.
    await sleep(Math.max(0, start + (key * durationMs * 0.97) / KEYS - performance.now()));
    presses.push(page.keyboard.press(key % 6 === 0 ? 'Space' : 'a'));
  }
  await Promise.all(presses);
}

async function compose(page: Page, text: string): Promise<void> {
  await page.evaluate((composer) => (document.querySelector(composer) as HTMLElement).focus(), COMPOSER);
  await page.keyboard.insertText(text);
}

/** Sends a message, and waits until the turn is over and a stored answer holds `answer`. */
export async function sendTurn(page: Page, text: string, answer = text): Promise<void> {
  await compose(page, text);
  await page.keyboard.press('Enter');
  await page.waitForFunction((expected) => {
    const answers = document.querySelectorAll('[data-turn=idle] [data-role=assistant][data-state=stored]');
    return [...answers].some((one) => one.textContent.includes(expected));
  }, answer);
}

/** Sends a message in the open chat, and types while the answer streams. */
export async function measureStream(page: Page, durationMs: number): Promise<StreamResult> {
  await compose(page, 'Tell me everything.');
  await page.evaluate(watch, END_OF_ANSWER);
  const work = await workDuring(page, async () => {
    await page.keyboard.press('Enter');
    await type(page, durationMs);
    await page.evaluate(() => window.stream.ended);
  });
  // Long tasks are reported late, and a list may take a frame or two to reach its end.
  await sleep(200);
  const { keyToPaint, longTasks, updates, typed, belowView } = await page.evaluate((composer) => {
    const { scrollHeight, scrollTop, clientHeight } = document.querySelector('[data-testid=timeline]') as HTMLElement;
    const typed = (document.querySelector(composer) as HTMLTextAreaElement).value.length;
    return { ...window.stream, typed, belowView: scrollHeight - scrollTop - clientHeight };
  }, COMPOSER);
  if (typed !== KEYS) throw new Error(`The composer holds ${typed} of ${KEYS} keys.`);
  if (belowView > 100) throw new Error(`The page did not follow the answer: it ends ${belowView} px below the view.`);
  const seconds = ((updates.at(-1) as number) - (updates[0] as number)) / 1000;
  return {
    ...work,
    keyP95Ms: percentile(keyToPaint, 0.95),
    longTasks: longTasks.length,
    updatesPerSecond: (updates.length - 1) / seconds,
  };
}
