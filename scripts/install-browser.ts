import { spawnSync } from 'node:child_process';
import { findBrowser } from '../src/testing/browser.ts';

function succeeds(command: string, timeout?: number): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, { shell: true, stdio: 'inherit', env, timeout }).status === 0;
}

const isRoot = process.getuid?.() === 0;

if (!findBrowser()) {
  console.log("No Chromium or Chrome found. Trying Playwright's download...");
  const downloaded = succeeds('npx playwright install --no-shell chromium', 600_000);
  if (isRoot && downloaded) succeeds('npx playwright install-deps chromium');
  if (isRoot && !downloaded) {
    console.log("The download failed. Installing Debian's chromium...");
    succeeds('apt-get update && apt-get install -y --no-install-recommends chromium');
  }
}

if (!findBrowser()) {
  console.error('The browser tests need Chromium or Chrome. Put one on PATH, or set CHROME_PATH to its executable.');
  process.exit(1);
}
