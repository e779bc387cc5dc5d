import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import type { ConfigFile } from '../../raisin/config.ts';

/** Serves config.json, and the built console when given its folder. Mount it after the API's routes. */
export function consoleFiles(config: ConfigFile, consoleDir?: string): Hono {
  const app = new Hono();
  app.get('*', compress({ encoding: 'gzip' }), async (context, next) => {
    await next();
    // The build puts a content hash in every name under assets/.
    const isImmutable = context.res.ok && context.req.path.startsWith('/assets/');
    context.header('Cache-Control', isImmutable ? 'public, max-age=31536000, immutable' : 'no-cache');
    context.header('Content-Security-Policy', "frame-ancestors 'none'");
    context.header('Referrer-Policy', 'no-referrer');
  });
  app.get('/config.json', (context) => context.json(config));
  if (consoleDir === undefined) return app;
  if (!existsSync(join(consoleDir, 'index.html'))) {
    throw new Error(`There is no built console in ${consoleDir}. Run "npm run build" first.`);
  }
  return app.get('*', serveStatic({ root: consoleDir }));
}
