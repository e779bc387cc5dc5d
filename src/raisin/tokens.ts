import * as v from 'valibot';
import type { Http } from './http.ts';

export interface Tokens {
  accessToken: string;
  refreshToken: string;
  /** Both in milliseconds on this machine's clock, which may be far from the server's. */
  receivedAt: number;
  expiresAt: number;
  /** How far the server's clock is ahead. It errs on the low side, by up to a second and the reply's delay. */
  clockOffsetMs: number;
}

export const tokenReply = v.object({
  access_token: v.string(),
  refresh_token: v.string(),
  identity: v.optional(v.object({ display_name: v.nullish(v.string()) })),
});
const claimsSchema = v.object({ exp: v.number(), iat: v.optional(v.number()) });

// The reply's own `expires_at` differs in meaning and unit between routes and releases; the token's claims do not.
export function toTokens(reply: v.InferOutput<typeof tokenReply>, now: number): Tokens {
  const payload = (reply.access_token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/');
  const { exp, iat } = v.parse(claimsSchema, JSON.parse(atob(payload)));
  const clockOffsetMs = iat === undefined ? 0 : iat * 1000 - now;
  const { access_token: accessToken, refresh_token: refreshToken } = reply;
  return { accessToken, refreshToken, receivedAt: now, expiresAt: exp * 1000 - clockOffsetMs, clockOffsetMs };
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
