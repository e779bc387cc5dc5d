import { defineConfig } from '@playwright/test';
import { launchOptions } from '../../src/testing/browser.ts';

export default defineConfig({
  testMatch: 'tour.ts',
  outputDir: '../../test-results/demo',
  reporter: 'list',
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 900 } },
});
