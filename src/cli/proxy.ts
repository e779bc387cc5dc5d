import { getRequestListener } from '@hono/node-server';
import { consoleFiles } from '../mock/http/console-files.ts';
import { listen, refuseUpgrade } from '../mock/http/listen.ts';
import type { ConsoleConfig } from '../raisin/config.ts';
import { statements } from '../raisin/statements.ts';
import type { Address } from './arguments.ts';
import { forwardRequest, forwardUpgrade, unreachableMessage } from './forward.ts';
import type { Service } from './serve.ts';

const CHECK_TIMEOUT_MS = 3000;
// No dots or percent signs, so an id cannot lead to another route.
const ID = '[\\w:-]+';

/** Matches `METHOD url` for the calls the console makes. The admin API and other repositories stay out of reach. */
function consoleRoutes(repository: string): RegExp {
  const repo = RegExp.escape(repository);
  const routes = [
    `POST /auth/${repo}/(login|refresh)`,
    'POST /auth/logout',
    `POST /api/sql/${repo}`,
    `POST /api/conversations/${repo}/events`,
    `GET /api/functions/${repo}/${ID}/executions/${ID}`,
  ];
  return new RegExp(`^(${routes.join('|')})$`);
}

/** What is wrong with the address or the repository. Only a warning, as the server may still be starting. */
async function checkTarget({ server, repository, tenant }: ConsoleConfig): Promise<string[]> {
  try {
    const response = await fetch(`${server}/api/sql/${repository}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-tenant-id': tenant },
      body: JSON.stringify({ sql: statements.currentUser, params: [] }),
      redirect: 'manual',
      signal: AbortSignal.timeout(CHECK_TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.headers.get('content-type')?.includes('json')) {
      return [`${server} does not answer like a RaisinDB server (HTTP ${response.status}). Check --server.`];
    }
    return response.status === 404 ? [`${server} has no repository "${repository}". Check --repo.`] : [];
  } catch (error) {
    const { cause = new Error('no answer') } = error as { cause?: Error };
    return [unreachableMessage(server, cause)];
  }
}

/** Serves the console and a RaisinDB server's API from one origin, so that the server needs no CORS setting. */
export async function startProxy(address: Address, target: ConsoleConfig, consoleDir?: string): Promise<Service> {
  const routes = consoleRoutes(target.repository);
  const serveFile = getRequestListener(consoleFiles({ ...target, server: '' }, consoleDir).fetch);
  const listener = await listen({
    ...address,
    onRequest(request, response) {
      if (routes.test(`${request.method} ${request.url}`)) forwardRequest(target, request, response);
      else serveFile(request, response);
    },
    onUpgrade(request, socket, head) {
      if (request.url === `/sys/${target.tenant}/${target.repository}`) forwardUpgrade(target, request, socket, head);
      else refuseUpgrade(socket, 404);
    },
  });
  const summary = `Repository "${target.repository}" on ${target.server}`;
  return { ...listener, summary, warnings: await checkTarget(target) };
}
