import { randomUUID } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { ApiError, invalid } from '../api-error.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Backend } from '../backend.ts';
import { withRequestFaults } from '../faults/requests.ts';
import { executionOf } from '../messaging/functions.ts';
import { REPOSITORY } from '../repository.ts';
import { type Env, readBody } from '../request-body.ts';
import { runTool } from './run.ts';

const callSchema = z.object({ path: z.string(), input: z.unknown().optional() });

export function functionRoutes(backend: Backend): Hono<Env> {
  async function signedIn(context: Context): Promise<Caller> {
    const caller = await backend.sessions.callerOf(context.req.header('Authorization'));
    if (!caller) throw new ApiError(401, 'NOT_AUTHENTICATED', 'Sign in first.');
    return caller;
  }

  return new Hono<Env>()
    .get(`/api/functions/${REPOSITORY}/:name/executions/:id`, (context) =>
      withRequestFaults(backend, context, 'execution', async () => {
        const execution = executionOf(backend, (await signedIn(context)).id, context.req.param('id'));
        if (!execution) throw new ApiError(404, 'NOT_FOUND', 'Execution not found');
        return context.json(execution);
      }),
    )
    .post(`/api/countersign/${REPOSITORY}/tool-calls`, async (context) => {
      const { path, input = {} } = await readBody(context, callSchema);
      const caller = await signedIn(context);
      if (!backend.isLoopback)
        throw new ApiError(403, 'FORBIDDEN', 'Direct tool calls skip approval, so they work only on loopback.');
      const tool = backend.registry.tools.get(path);
      if (!tool) throw new ApiError(404, 'NOT_FOUND', `Tool '${path}' not found`);
      if (tool.category === 'planning') throw invalid(`${tool.name} works only inside a conversation.`);
      const progress: string[] = [];
      const start = performance.now();
      const outcome = await runTool(backend, tool, input, {
        runId: randomUUID(),
        stepId: randomUUID(),
        mode: 'test',
        signal: backend.alive,
        userId: caller.id,
        context: { workspace: 'ai', sender_id: caller.id },
        onProgress: (message) => progress.push(message),
      });
      return context.json({ ...outcome, durationMs: Math.round(performance.now() - start), progress });
    });
}
