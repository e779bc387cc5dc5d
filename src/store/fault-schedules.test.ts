import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { schedules } from './test-support/fault-schedule.ts';
import { runSchedule } from './test-support/run-schedule.ts';

const RUNS = Number(process.env.SCHEDULES ?? 200);
const SEED = Number(process.env.SEED ?? 1);
// Most of a schedule is waiting, so several run side by side, each on a mock of its own.
const LANES = Array.from({ length: 4 }, (_, lane) => SEED * 100 + lane);

test.concurrent.each(LANES)(
  'once faults stop, every tab equals a fresh load, nothing happened twice and no plan moved back (seed %i)',
  { timeout: 60_000 + RUNS * 2000 },
  async (seed) => {
    const reached = { decisions: 0, toolRuns: 0 };
    const property = fc.asyncProperty(schedules, async (schedule) => {
      const { decisions, toolRuns } = await runSchedule(schedule);
      reached.decisions += decisions;
      reached.toolRuns += toolRuns;
    });
    // Real sockets make a replay inexact, so a failure is reported as found rather than shrunk.
    await fc.assert(property, { seed, numRuns: RUNS / LANES.length, endOnFailure: true });
    // The schedules must get far enough to mean something.
    expect(reached.decisions).toBeGreaterThan(RUNS / LANES.length / 5);
    expect(reached.toolRuns).toBeGreaterThan(RUNS / LANES.length / 2);
  },
);
