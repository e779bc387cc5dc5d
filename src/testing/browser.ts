import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

/** The browser named by CHROME_PATH, else one on PATH, else Playwright's own download. */
export function findBrowser(): string | undefined {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH) {
    if (!existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is set to ${CHROME_PATH}, which does not exist.`);
    return CHROME_PATH;
  }
  const onPath = COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command)));
  return [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** For `use.launchOptions` in a Playwright config, on machines that cannot download Playwright's browser. */
export function launchOptions(): LaunchOptions {
  return { executablePath: findBrowser(), args: ['--disable-gpu', '--disable-quic'] };
}
