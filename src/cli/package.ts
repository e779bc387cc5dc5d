import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// The same place from src/cli and from lib/cli.
const ROOT = new URL('../../', import.meta.url);

export const CONSOLE_DIR = fileURLToPath(new URL('dist', ROOT));

export function packageVersion(): string {
  return JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8')).version;
}
