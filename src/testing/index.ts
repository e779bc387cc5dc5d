export { expect } from '@playwright/test';
export { DEMO_ACCOUNT, Hold, TEAMMATE_ACCOUNT } from '../mock/index.ts';
export { launchOptions } from './browser.ts';
export { ConsolePage } from './console-page.ts';
export { type KitFixtures, type KitOptions, test } from './fixtures.ts';
export type { ReplayOptions } from './replay.ts';
export type { ChatResult } from './turns.ts';
