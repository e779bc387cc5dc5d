import type { Page } from '@playwright/test';

/** What must be on screen for a measurement to end. */
export interface Sight {
  selector: string;
  /** What must be in the viewport: the text that holds this, or else the first element. */
  text?: string;
}

export interface Paint {
  ms: number;
  /** How many frames were made, the one that shows the sight included. */
  frames: number;
  /** When that frame was done, on the page's clock. */
  at: number;
}

declare global {
  interface Window {
    painted: Promise<Paint>;
  }
}

export const byTestId = (id: string): string => `[data-testid="${id}"]`;

/** Runs in the page. The clock starts at the next click or key, or at navigation. */
function watch({ selector, text, from }: Sight & { from: 'input' | 'navigation' }): void {
  function find(): Range | undefined {
    const all = [...document.querySelectorAll(selector)];
    const element = text ? all.findLast((one) => one.textContent.includes(text)) : all[0];
    if (!element) return undefined;
    const range = new Range();
    range.selectNode(element);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (text && walker.nextNode()) {
      if (walker.currentNode.nodeValue?.includes(text)) range.selectNode(walker.currentNode);
    }
    return range;
  }

  function isOnScreen(range: Range): boolean {
    const { top, bottom, height } = range.getBoundingClientRect();
    const isVisible = (range.startContainer as Element).checkVisibility({ visibilityProperty: true });
    return isVisible && height > 0 && bottom > 0 && top < innerHeight;
  }

  window.painted = new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Not on screen after 30 s: ${selector} ${text ?? ''}`)), 30_000);
    function check(start: number, frames: number): void {
      requestAnimationFrame(() => {
        // Found before the frame and placed after it: scrolling within the frame counts, and a later render does not.
        const range = find();
        const afterFrame = (): void => {
          const at = performance.now();
          if (!range || !isOnScreen(range)) return void check(start, frames + 1);
          clearTimeout(timer);
          resolve({ ms: at - start, frames, at });
        };
        scheduler.postTask(afterFrame, { priority: 'user-blocking' });
      });
    }
    if (from === 'navigation') return check(0, 1);
    const started = new AbortController();
    const start = (event: Event): void => {
      started.abort();
      check(event.timeStamp, 1);
    };
    for (const type of ['click', 'keydown', 'input']) {
      addEventListener(type, start, { capture: true, signal: started.signal });
    }
  });
}

/** From the click or key that `act` makes to the end of the first frame that shows the sight. */
export async function timeToPaint(page: Page, sight: Sight, act: () => Promise<unknown>): Promise<Paint> {
  await page.evaluate(watch, { ...sight, from: 'input' as const });
  await act();
  return page.evaluate(() => window.painted);
}

/** From the start of navigation, in a page that has loaded nothing yet. */
export async function timeToLoad(page: Page, url: string, sight: Sight): Promise<Paint> {
  await page.addInitScript(watch, { ...sight, from: 'navigation' as const });
  await page.goto(url, { waitUntil: 'commit' });
  return page.evaluate(() => window.painted);
}

/** The time of day at which the sight is painted, after something that happens outside the page. */
export async function whenPainted(page: Page, sight: Sight, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate(watch, { ...sight, from: 'navigation' as const });
  await act();
  return page.evaluate(async () => (await window.painted) && Date.now());
}

/** Clicks with no hover before it, which could start loading early, and without Playwright's helpers in the heap. */
export function click(page: Page, selector: string): Promise<void> {
  return page.evaluate((target) => (document.querySelector(target) as HTMLElement).click(), selector);
}
