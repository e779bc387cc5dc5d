import { gzipSync } from 'node:zlib';
import type { Page, Request } from '@playwright/test';
import { type Sight, timeToLoad } from './paint.ts';

/** Gzip kB of the scripts that a page asked for before `action` saw its paint, finished by then or not. */
export async function scriptsBeforePaint(page: Page, action: () => Promise<{ at: number }>): Promise<number> {
  const requests: Request[] = [];
  page.on('request', (request) => request.resourceType() === 'script' && requests.push(request));
  const { at } = await action();
  const bodies = new Map<string, Buffer | undefined>();
  for (const request of [...requests]) bodies.set(request.url(), await (await request.response())?.body());
  const late = await page.evaluate(
    (paint) => performance.getEntriesByType('resource').flatMap((entry) => (entry.startTime > paint ? entry.name : [])),
    at,
  );
  for (const url of late) bodies.delete(url);
  if (bodies.size === 0) throw new Error('The page loaded no script.');
  return [...bodies.values()].reduce((sum, body) => sum + gzipSync(body ?? '').length, 0) / 1000;
}

export async function scriptsToLoad(page: Page, url: string, sight: Sight): Promise<number> {
  // The console stops waiting for its first paint after a while. With long timers slowed, the machine's speed is no factor.
  await page.addInitScript(() => {
    const { setTimeout } = window;
    const slowed = (task: () => void, ms = 0, ...rest: unknown[]): unknown =>
      setTimeout(task, ms >= 1000 ? Math.max(ms, 30_000) : ms, ...rest);
    Object.assign(window, { setTimeout: slowed });
  });
  return scriptsBeforePaint(page, () => timeToLoad(page, url, sight));
}
