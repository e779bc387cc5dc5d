import { CONSOLE_DIR } from '../../../src/cli/package.ts';
import { serveRemote } from './remote.ts';

// The built mock, as `countersign` runs it.
const built = new URL('../../../lib/mock/index.js', import.meta.url).href;
const { startMock }: typeof import('../../../src/mock/index.ts') = await import(built);

serveRemote(await startMock({ consoleDir: CONSOLE_DIR, faults: true, chunkDelayMs: 0 }));
