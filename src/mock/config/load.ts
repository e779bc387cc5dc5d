import { resolve } from 'node:path';
import type { Jiti } from 'jiti';
import { messageOf } from '../../raisin/errors.ts';
import { readText } from './read-text.ts';
import { checkAt, configSchema } from './schemas.ts';
import type { MockConfig } from './types.ts';

/** Gives a config file its types. */
export function defineConfig(config: MockConfig): MockConfig {
  return config;
}

/** Runs TypeScript and modules. `countersign/mock` is this very copy, so a config works where it is not installed. */
export async function createLoader(file: string): Promise<Jiti> {
  const [{ createJiti }, entry] = await Promise.all([import('jiti'), import('../index.ts')]);
  return createJiti(file, { fsCache: false, moduleCache: false, virtualModules: { 'countersign/mock': entry } });
}

/** An error from a user's code, with its line when the stack or a parser's message has one. */
export function errorIn(file: string, cause: unknown): Error {
  const position = (cause instanceof Error ? cause.stack : '')?.split(file)[1]?.match(/^:\d+/)?.[0] ?? '';
  return new Error(`${file}${position}: ${messageOf(cause).split('\n')[0]?.trim()}`, { cause });
}

export async function loadConfig(path: string): Promise<MockConfig> {
  const file = resolve(path);
  const source = readText(file);
  const loader = await createLoader(file);
  let config: unknown;
  try {
    const module = await loader.evalModule(source, { filename: file, async: true, forceTranspile: true });
    config = Object.hasOwn(module as object, 'default') ? (module as { default: unknown }).default : undefined;
  } catch (cause) {
    throw errorIn(file, cause);
  }
  if (config === undefined)
    throw new Error(`${file}: There is no default export. Write: export default defineConfig({ ... })`);
  return { ...(checkAt(file, configSchema, config) as MockConfig), file };
}
