import { writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

export interface Work {
  mainThreadMs: number;
  scriptMs: number;
  layoutMs: number;
  /** Every thread of the page's process, so time moved to a worker shows here. */
  processMs: number;
}

/** CPU time that the page spends during `action`. With PROFILE=name, it also writes name.cpuprofile. */
export async function workDuring(page: Page, action: () => Promise<unknown>): Promise<Work> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async (): Promise<Record<string, number>> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
  };
  const { PROFILE } = process.env;
  if (PROFILE) await session.send('Profiler.enable').then(() => session.send('Profiler.start'));
  const before = await read();
  await action();
  const after = await read();
  if (PROFILE) writeFileSync(`${PROFILE}.cpuprofile`, JSON.stringify((await session.send('Profiler.stop')).profile));
  await session.detach();
  const spent = (name: string): number => (after[name] as number) - (before[name] as number);
  return {
    mainThreadMs: spent('TaskDuration'),
    scriptMs: spent('ScriptDuration'),
    layoutMs: spent('LayoutDuration') + spent('RecalcStyleDuration'),
    processMs: spent('ProcessTime'),
  };
}

/** The JavaScript heap after two collections. */
export async function heapMb(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize / 1e6;
}

export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below = Number.NaN, above = Number.NaN] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}
