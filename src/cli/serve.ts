import { resolve } from 'node:path';
import type { ServeCommand } from './arguments.ts';

export interface Service {
  url: string;
  /** What it is serving, in a line. */
  summary: string;
  warnings: string[];
  close(): Promise<void>;
}

/** Each mode is loaded on demand, so the proxy never loads a database or a model library. */
export async function serve(command: ServeCommand, consoleDir?: string): Promise<Service> {
  if (command.kind === 'proxy') {
    const { startProxy } = await import('./proxy.ts');
    return startProxy(command.address, command.target, consoleDir);
  }
  const { loadConfig, startMock } = await import('../mock/index.ts');
  const dataDir = resolve(command.dataDir);
  const config = command.configFile ? await loadConfig(command.configFile) : undefined;
  const mock = await startMock({ ...command.address, dataDir, consoleDir, config, seedQueue: true });
  const summary = `Mock backend, with its data in ${dataDir}`;
  return { url: mock.url, summary, warnings: mock.warnings, close: () => mock.close() };
}
