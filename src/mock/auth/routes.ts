import { Hono } from 'hono';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import type { Backend } from '../backend.ts';
import { withRequestFaults } from '../faults/requests.ts';
import { REPOSITORY } from '../repository.ts';
import { type Env, readBody } from '../request-body.ts';

const credentialsSchema = z.object({
  email: z.string().max(254),
  password: z.string().max(1024),
  display_name: z.string().max(200).nullish(),
  remember_me: z.boolean().optional(),
});
const refreshSchema = z.object({ refresh_token: z.string() });

export function authRoutes(backend: Backend): Hono<Env> {
  const { accounts, sessions } = backend;
  return new Hono<Env>()
    .post(`/auth/${REPOSITORY}/login`, async (context) => {
      const body = await readBody(context, credentialsSchema);
      return withRequestFaults(backend, context, 'login', async () =>
        context.json(await sessions.start(await accounts.logIn(body), body.remember_me)),
      );
    })
    .post(`/auth/${REPOSITORY}/register`, async (context) => {
      if (!backend.isLoopback) throw new ApiError(403, 'FORBIDDEN', 'Registration is closed on this server.');
      const { display_name, ...credentials } = await readBody(context, credentialsSchema);
      const account = accounts.register({ ...credentials, displayName: display_name ?? undefined });
      return context.json(await sessions.start(account));
    })
    .post(`/auth/${REPOSITORY}/refresh`, async (context) => {
      const body = await readBody(context, refreshSchema);
      return withRequestFaults(backend, context, 'refresh', async () => {
        if (backend.journal) backend.journal.refreshCount++;
        return context.json(await sessions.refresh(body.refresh_token));
      });
    })
    .post('/auth/logout', async (context) => {
      const caller = await sessions.callerOf(context.req.header('Authorization'));
      if (caller) sessions.revoke(caller.sessionId);
      return context.body(null, 204);
    })
    .get(`/auth/${REPOSITORY}/me`, async (context) => {
      const caller = await sessions.callerOf(context.req.header('Authorization'));
      if (!caller) return context.json({ id: 'anonymous', roles: [], anonymous: true });
      const { identityId: id, email, home } = caller;
      const user_node = backend.nodesOf(caller.id).get(home);
      return context.json({ id, email, roles: ['authenticated_user'], anonymous: false, home, user_node });
    });
}
