import type { User } from '../domain/conversation.ts';
import { isError, RaisinError } from './errors.ts';
import type { Http } from './http.ts';
import { whoIs } from './sql.ts';

import { type Tokens, tokenReply, toTokens } from './tokens.ts';

export interface Login {
  email: string;
  password: string;
  /** Given to create the account first. */
  displayName?: string;
}

const LOGIN_ERRORS: Record<string, string> = {
  INVALID_CREDENTIALS: 'Wrong email or password.',
  ACCOUNT_LOCKED: 'This account is locked after too many wrong passwords. Try again in 15 minutes.',
  ACCOUNT_DISABLED: 'This account is disabled. Ask an administrator.',
  EMAIL_EXISTS: 'An account with this email exists already. Sign in instead.',
};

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
