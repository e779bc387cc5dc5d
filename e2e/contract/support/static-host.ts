import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { CONSOLE_DIR } from '../../../src/cli/package.ts';
import { listen } from '../../../src/mock/http/listen.ts';

const SUB_PATH = '/tools/console';

export interface StaticHost {
  origin: string;
  /** Replaces the text of config.json, and gives the console's address. */
  publish(config: object | string): string;
  close(): Promise<void>;
}

/** The built files under a sub-path, on a server that knows nothing of the console. */
export async function startStaticHost(): Promise<StaticHost> {
  let configText = '';
  const app = new Hono()
    .get(`${SUB_PATH}/config.json`, (context) => context.text(configText))
    .get(
      `${SUB_PATH}/*`,
      serveStatic({ root: CONSOLE_DIR, rewriteRequestPath: (path) => path.slice(SUB_PATH.length) }),
    );
  const onRequest = getRequestListener(app.fetch);
  const { url, close } = await listen({
    host: '127.0.0.1',
    port: 0,
    onRequest,
    onUpgrade: (_, socket) => socket.end(),
  });
  const publish = (config: object | string): string => {
    configText = typeof config === 'string' ? config : JSON.stringify(config);
    return `${url}${SUB_PATH}/`;
  };
  return { origin: url, publish, close };
}
