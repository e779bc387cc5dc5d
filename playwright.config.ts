import { defineConfig } from '@playwright/test';
import { launchOptions } from './src/testing/browser.ts';

// A real server hands each tool round through several background jobs, which takes seconds in a debug build.
const patience = process.env.RAISIN_URL ? { timeout: 480_000, expect: { timeout: 100_000 } } : {};

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  reporter: 'list',
  expect: { timeout: 8000 },
  use: { launchOptions: launchOptions(), screenshot: 'only-on-failure' },
  projects: [
    { name: 'console', testDir: 'e2e', testIgnore: /e2e[\\/](bench|contract|demo)[\\/]/ },
    { name: 'examples', testDir: 'examples/kit' },
    { name: 'contract', testDir: 'e2e/contract', fullyParallel: false, workers: 1, ...patience },
  ],
});
