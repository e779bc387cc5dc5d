import * as v from 'valibot';
import type { User } from '../domain/conversation.ts';
import { isError, RaisinError } from './errors.ts';
import type { Http } from './http.ts';
import { whoIs } from './sql.ts';

export interface Tokens {
  accessToken: string;
  refreshToken: string;
  /** Both in milliseconds on this machine's clock, which may be far from the server's. */
  receivedAt: number;
  expiresAt: number;
  /** How far the server's clock is ahead. It errs on the low side, by up to a second and the reply's delay. */
  clockOffsetMs: number;
}

export interface Login {
  email: string;
  password: string;
  /** Given to create the account first. */
  displayName?: string;
}

const tokenReply = v.object({
  access_token: v.string(),
  refresh_token: v.string(),
  identity: v.optional(v.object({ display_name: v.nullish(v.string()) })),
});
const claimsSchema = v.object({ exp: v.number(), iat: v.optional(v.number()) });

const LOGIN_ERRORS: Record<string, string> = {
  INVALID_CREDENTIALS: 'Wrong email or password.',
  ACCOUNT_LOCKED: 'This account is locked after too many wrong passwords. Try again in 15 minutes.',
  ACCOUNT_DISABLED: 'This account is disabled. Ask an administrator.',
  EMAIL_EXISTS: 'An account with this email exists already. Sign in instead.',
};

// The reply's own `expires_at` differs in meaning and unit between routes and releases; the token's claims do not.
function toTokens(reply: v.InferOutput<typeof tokenReply>, now: number): Tokens {
  const payload = (reply.access_token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/');
  const { exp, iat } = v.parse(claimsSchema, JSON.parse(atob(payload)));
  const clockOffsetMs = iat === undefined ? 0 : iat * 1000 - now;
  const { access_token: accessToken, refresh_token: refreshToken } = reply;
  return { accessToken, refreshToken, receivedAt: now, expiresAt: exp * 1000 - clockOffsetMs, clockOffsetMs };
}

/** A browser reports a CORS refusal and a dead server alike. An opaque request gets through the first. */
async function explainUnreachable(http: Http, error: RaisinError, pageOrigin: string | undefined): Promise<string> {
  const { server, repository } = http.endpoint;
  if (!pageOrigin || server.startsWith(pageOrigin)) return `${error.message} Check that it is running.`;
  const probe = http.fetch(`${server}/health`, { mode: 'no-cors', signal: AbortSignal.timeout(5000) });
  return probe.then(
    () =>
      `The server at ${server} refuses requests from this page (CORS). Add "${pageOrigin}" to cors_allowed_origins ` +
      `for the repository "${repository}", or run "countersign --server", which needs no CORS.`,
    () => `${error.message} Check that it is running, and check "server" in config.json.`,
  );
}

export async function logIn(
  http: Http,
  { email, password, displayName }: Login,
  now: () => number,
  pageOrigin?: string,
): Promise<{ tokens: Tokens; user: User }> {
  const { repository, server } = http.endpoint;
  try {
    const route = `/auth/${repository}/${displayName === undefined ? 'login' : 'register'}`;
    const reply = await http.json(route, tokenReply, { body: { email, password, display_name: displayName } });
    const tokens = toTokens(reply, now());
    const node = await whoIs(http, tokens.accessToken);
    if (!node) throw new RaisinError('not-found', 'no user');
    return { tokens, user: { ...node, email, displayName: reply.identity?.display_name || email } };
  } catch (error) {
    if (isError(error, 'unreachable'))
      throw new RaisinError(error.kind, await explainUnreachable(http, error, pageOrigin));
    const known = error instanceof RaisinError ? LOGIN_ERRORS[error.code ?? ''] : undefined;
    if (known) throw new RaisinError('refused', known);
    if (!isError(error, 'not-found')) throw error;
    const advice = 'Check "repository" in config.json, or the --repo option.';
    throw new RaisinError(error.kind, `${server} has no repository "${repository}" for this account. ${advice}`);
  }
}

/** A refresh token works once, and presenting it again ends the whole session. Never retry this. */
export async function refreshTokens(http: Http, refreshToken: string, now: () => number): Promise<Tokens> {
  const body = { refresh_token: refreshToken };
  return toTokens(await http.json(`/auth/${http.endpoint.repository}/refresh`, tokenReply, { body }), now());
}

/** Older servers answer 501; forgetting the tokens is then all that can be done. */
export async function logOut(http: Http, token: string): Promise<void> {
  await http.open('/auth/logout', { body: {}, token, signal: AbortSignal.timeout(5000) }).catch(() => undefined);
}
