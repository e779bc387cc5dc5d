import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { z } from 'zod';
import { nodeName } from '../../domain/paths.ts';
import { ApiError } from '../api-error.ts';
import type { Backend } from '../backend.ts';
import { withRequestFaults } from '../faults/requests.ts';
import { REPOSITORY } from '../repository.ts';
import { check, type Env, readBody } from '../request-body.ts';

const subscriptionSchema = z.object({ channel: z.string(), path: z.string().optional() });

export function eventRoutes(backend: Backend): Hono<Env> {
  return new Hono<Env>().on(['GET', 'POST'], `/api/conversations/${REPOSITORY}/events`, async (context) => {
    const { channel, path } =
      context.req.method === 'POST'
        ? await readBody(context, subscriptionSchema)
        : check(subscriptionSchema, context.req.query(), 'The query');
    if (!path) throw new ApiError(400, 'CONVERSATION_PATH_REQUIRED', "The conversation's path is required.");
    const response = await withRequestFaults(backend, context, 'events', () => context.body(null));
    if (response === RESPONSE_ALREADY_SENT) return response;

    const caller = await backend.sessions.callerOf(context.req.header('Authorization'));
    const isReadable = caller && backend.nodesOf(caller.id).get(path)?.node_type === 'raisin:Conversation';
    if (!isReadable || channel !== `chat:${nodeName(path)}`) {
      throw new ApiError(403, 'FORBIDDEN', 'You have no conversation at that path with that channel.');
    }
    backend.streams.open(path, caller, context.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
}
