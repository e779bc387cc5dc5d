import { CONSOLE_DIR } from '../../../src/cli/package.ts';
import { startProxy } from '../../../src/cli/proxy.ts';
import { type Faults, startMock, startScriptedEndpoint } from '../../../src/mock/index.ts';
import { normalizeServerUrl, parseConfig } from '../../../src/raisin/config.ts';
import { AGENTS, FUNCTIONS_DIR, PROVIDER, script } from './agents.ts';
import { setUpRealServer } from './real-server.ts';

export interface Backend {
  url: string;
  repository: string;
  /** `countersign --server` in front of it. */
  proxyUrl: string;
  /** Only the mock has them. */
  faults?: Faults;
  close(): Promise<void>;
}

export function proxyTo(server: string, repository: string) {
  return startProxy(
    { host: '127.0.0.1', port: 0, allowedHosts: [] },
    parseConfig({ server, repository }, ''),
    CONSOLE_DIR,
  );
}

async function startServer(modelUrl: string, allowedOrigin: string) {
  const { RAISIN_URL } = process.env;
  if (RAISIN_URL) {
    const { url, repository } = await setUpRealServer(normalizeServerUrl(RAISIN_URL), modelUrl, allowedOrigin);
    return { url, repository, close: async () => {} };
  }
  const config = { agents: AGENTS, folders: [FUNCTIONS_DIR], providers: { [PROVIDER]: { baseUrl: modelUrl } } };
  return startMock({ config, faults: true, allowedOrigins: [allowedOrigin] });
}

/** The server at RAISIN_URL, or else the mock. Both get the same agents and tool, and reach the same model over HTTP. */
export async function startBackend(allowedOrigin: string): Promise<Backend> {
  const model = await startScriptedEndpoint({ script });
  const server = await startServer(model.url, allowedOrigin);
  const { url, repository, faults } = server;
  const proxy = await proxyTo(url, repository);
  const close = async () => {
    for (const service of [proxy, server, model]) await service.close();
  };
  return { url, repository, faults, proxyUrl: proxy.url, close };
}
