import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { launchOptions } from '../../src/testing/browser.ts';
import type { Bench, Scenario } from './harness/bench.ts';
import { shell } from './harness/build.ts';
import { Results } from './harness/report.ts';
import { SCENARIOS } from './scenarios/index.ts';
import { Workload } from './workload.ts';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    runs: { type: 'string', default: '3' },
    json: { type: 'string' },
    only: { type: 'string', default: '*' },
    apps: { type: 'string', default: '*' },
  },
});

function wholeNumber(flag: 'seed' | 'runs', least: number): number {
  const value = Number(flags[flag]);
  if (!Number.isInteger(value) || value < least)
    fail(`--${flag} takes a whole number from ${least}, not "${flags[flag]}".`);
  return value;
}

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

/** Names separated by commas, in which `*` stands for anything. */
function matcher(list: string): (name: string) => boolean {
  const pattern = list
    .split(',')
    .map((name) => name.split('*').map(RegExp.escape).join('.*'))
    .join('|');
  return (name) => new RegExp(`^(?:${pattern})$`, 'i').test(name);
}

const [seed, runs] = [wholeNumber('seed', 0), wholeNumber('runs', 1)];
const isWanted = matcher(flags.only);
const scenarios = SCENARIOS.filter(({ rows }) => rows.some(({ name }) => isWanted(name)));
if (scenarios.length === 0) {
  const names = SCENARIOS.flatMap(({ rows }) => rows.map(({ name }) => name));
  fail(`No row matches "${flags.only}". The rows are: ${names.join(', ')}.`);
}

shell('npm run --silent build');
const browser = await chromium.launch(launchOptions());
const results = new Results();

async function play(scenario: Scenario, run: number): Promise<void> {
  const cleanUps: (() => unknown)[] = [];
  const bench: Bench = {
    browser,
    run,
    workload: new Workload(seed),
    wants: (...rows) => rows.some(isWanted),
    includes: matcher(flags.apps),
    record: (row, value, app) => results.record(row, value, app),
    defer: (cleanUp) => cleanUps.unshift(cleanUp),
  };
  console.error(`Run ${run + 1} of ${runs}: ${scenario.rows[0]?.name}`);
  try {
    await scenario.run(bench);
  } catch (error) {
    // The other rows are still worth their minutes.
    console.error(error);
    process.exitCode = 1;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

for (let run = 0; run < runs; run++) {
  for (const scenario of scenarios) if (run === 0 || !scenario.once) await play(scenario, run);
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}, Chromium ${browser.version()}`;
await browser.close();
console.log(`\nSeed ${seed}, medians of ${runs}. ${machine}.\n\n${results.markdown(scenarios)}`);
if (process.exitCode) console.log('Some rows failed and are missing: see the errors above.');
if (flags.json) writeFileSync(flags.json, `${JSON.stringify(results.json(scenarios), null, 2)}\n`);
