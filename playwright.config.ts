import { defineConfig } from '@playwright/test';
import { launchOptions } from './src/testing/browser.ts';

// A real server hands each message through several background jobs.
const patience = process.env.RAISIN_URL ? { timeout: 180_000, expect: { timeout: 40_000 } } : {};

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
