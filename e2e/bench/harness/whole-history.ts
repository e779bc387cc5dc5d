import type { Page } from '@playwright/test';
import { statements } from '../../../src/raisin/statements.ts';
import { FIRST_WORD, LAST_WORD } from '../workload.ts';
import { settle } from './chat-apps.ts';

/** Makes the console's first history request return every message, as a peer's does. */
export async function switchOffPaging(page: Page, size: number): Promise<void> {
  await page.addInitScript(
    ({ sql, limit }) => {
      const send = window.fetch;
      window.fetch = (url, init) => {
        if (typeof init?.body !== 'string' || !init.body.includes(JSON.stringify(sql))) return send(url, init);
        const { params, ...body } = JSON.parse(init.body);
        document.documentElement.dataset.unpaged = '';
        return send(url, { ...init, body: JSON.stringify({ ...body, params: params.with(2, limit) }) });
      };
    },
    { sql: statements.history, limit: size + 1 },
  );
}

/** Scrolls up until every page is in, then back to the end. Gives the time that the way up took. */
export async function scrollThroughHistory(page: Page): Promise<number> {
  const scrollTo = (top: number, word: string): Promise<number> =>
    page.evaluate(
      async ({ top, word }) => {
        const timeline = document.querySelector('[data-testid=timeline]') as HTMLElement;
        const start = performance.now();
        do {
          if (performance.now() - start > 120_000) throw new Error(`Scrolling never reached "${word}".`);
          timeline.dispatchEvent(new WheelEvent('wheel', { deltaY: top ? 100 : -100, bubbles: true }));
          timeline.scrollTop = top;
          await new Promise(requestAnimationFrame);
        } while (!timeline.textContent.includes(word));
        return performance.now() - start;
      },
      { top, word },
    );
  const ms = await scrollTo(0, FIRST_WORD);
  await settle(page);
  await scrollTo(1e9, LAST_WORD);
  await settle(page);
  return ms;
}
