import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ConfigFile } from '../raisin/config.ts';
import { ApiError } from './api-error.ts';
import { DEMO_ACCOUNT } from './auth/accounts.ts';
import { authRoutes } from './auth/routes.ts';
import type { Backend } from './backend.ts';
import { consoleFiles } from './http/console-files.ts';
import { LIMITS } from './limits.ts';
import { eventRoutes } from './live/routes.ts';
import { REPOSITORY, TENANT } from './repository.ts';
import type { Env } from './request-body.ts';
import { sqlRoutes } from './sql/routes.ts';
import { functionRoutes } from './tools/routes.ts';

function consoleConfig({ isLoopback }: Backend): ConfigFile {
  const { email, password } = DEMO_ACCOUNT;
  const localOnly = { demoLogin: { email, password }, registration: true, directToolCalls: true };
  return {
    version: 1,
    server: '',
    repository: REPOSITORY,
    tenant: TENANT,
    capabilities: { testMode: true, ...(isLoopback && localOnly) },
  };
}

function refuseLargeBody(): never {
  throw new ApiError(
    413,
    'PAYLOAD_TOO_LARGE',
    `The request is larger than the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB.`,
  );
}

export function createApp(backend: Backend, consoleDir?: string): Hono<Env> {
  const limitStream = bodyLimit({ maxSize: LIMITS.bodyBytes, onError: refuseLargeBody });
  return new Hono<Env>()
    .post('*', (context, next) => {
      // Only a body of unknown length needs the slower, counting reader.
      if (context.req.header('Transfer-Encoding')) return limitStream(context, next);
      return Number(context.req.header('Content-Length')) > LIMITS.bodyBytes ? refuseLargeBody() : next();
    })
    .get('/health', (context) => context.text('ok'))
    .route('/', authRoutes(backend))
    .route('/', sqlRoutes(backend))
    .route('/', eventRoutes(backend))
    .route('/', functionRoutes(backend))
    .route('/', consoleFiles(consoleConfig(backend), consoleDir))
    .notFound((context) => {
      const message = `${context.req.path} not found. This is the mock backend, and its repository is "${REPOSITORY}".`;
      return context.json({ code: 'NOT_FOUND', message, timestamp: backend.clock.now() }, 404);
    })
    .onError((error, context) => {
      const isExpected = error instanceof ApiError;
      if (!isExpected && !backend.alive.aborted && !context.env.incoming.errored) console.error(error);
      const { status, code, message } = isExpected
        ? error
        : new ApiError(500, 'INTERNAL_ERROR', 'The mock backend failed. See its log.');
      return context.json({ code, message, timestamp: backend.clock.now() }, status);
    });
}
