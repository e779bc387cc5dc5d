import { randomBytes, randomUUID } from 'node:crypto';
import { sign, verify } from 'hono/jwt';
import { ApiError } from '../api-error.ts';
import type { Backend } from '../backend.ts';
import type { Account } from './accounts.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

export interface Caller extends Account {
  sessionId: string;
}

interface Session {
  id: string;
  user_id: string;
  /** Counts refreshes, so that an old refresh token is known for what it is. */
  generation: number;
  ends_at: number;
  revoked: number;
}

type Claims = { sid: string; jti: string; use: 'access' | 'refresh'; generation: number };

const nowInSeconds = (): number => Math.floor(Date.now() / 1000);

export class Sessions {
  readonly #secret: string;
  private readonly backend: Backend;

  constructor(backend: Backend) {
    this.backend = backend;
    this.#secret = backend.database.entry<string>('jwt-secret') ?? randomBytes(32).toString('hex');
    backend.database.setEntry('jwt-secret', this.#secret);
    backend.database.run('DELETE FROM sessions WHERE ends_at < ?', nowInSeconds());
  }

  start(account: Account, isRemembered = false): Promise<object> {
    const endsAt = nowInSeconds() + (isRemembered ? 30 * DAY : DAY);
    const session = { id: randomUUID(), user_id: account.id, generation: 0, ends_at: endsAt, revoked: 0 };
    this.backend.database.run('INSERT INTO sessions VALUES (?, ?, 0, ?, 0)', session.id, account.id, endsAt);
    return this.#issue(account, session);
  }

  async refresh(token: string): Promise<object> {
    const claims = await this.#read(token, 'refresh');
    if (!claims) throw new ApiError(401, 'INVALID_REFRESH_TOKEN', 'The refresh token is not valid.');
    const found = this.#find(claims.sid);
    if (found instanceof ApiError) throw found;
    const { account, session } = found;
    if (claims.generation !== session.generation) {
      this.revoke(session.id);
      throw new ApiError(401, 'TOKEN_REUSE_DETECTED', 'The refresh token was used before, so the session has ended.');
    }
    this.backend.database.run('UPDATE sessions SET generation = generation + 1 WHERE id = ?', session.id);
    return this.#issue(account, { ...session, generation: session.generation + 1 });
  }

  /** Who presents this token or Authorization header. A bad one is anonymous, and no error. */
  async callerOf(authorization: string | undefined): Promise<Caller | undefined> {
    const claims = await this.#read(authorization?.replace(/^Bearer /i, '') ?? '', 'access');
    if (!claims || claims.jti < this.backend.faults.tokensValidFrom) return undefined;
    const found = this.#find(claims.sid);
    return found instanceof ApiError ? undefined : { ...found.account, sessionId: claims.sid };
  }

  revoke(sessionId: string): void {
    this.backend.database.run('UPDATE sessions SET revoked = 1 WHERE id = ?', sessionId);
    this.backend.streams.cut((caller) => caller.sessionId === sessionId);
    this.backend.sockets.cut((caller) => caller?.sessionId === sessionId);
  }

  revokeAll(userId: string): void {
    const sql = 'SELECT id FROM sessions WHERE user_id = ? AND NOT revoked';
    for (const { id } of this.backend.database.all<Session>(sql, userId)) this.revoke(id);
  }

  #find(sessionId: string): { account: Account; session: Session } | ApiError {
    const { database, accounts } = this.backend;
    const session = database.get<Session>('SELECT * FROM sessions WHERE id = ?', sessionId);
    if (!session) return new ApiError(401, 'SESSION_NOT_FOUND', 'The session is not known.');
    if (session.revoked) return new ApiError(401, 'SESSION_REVOKED', 'The session has been ended.');
    if (session.ends_at < nowInSeconds()) return new ApiError(401, 'SESSION_EXPIRED', 'The session has expired.');
    const account = accounts.byId(session.user_id);
    if (account && accounts.isEnabled(account)) return { account, session };
    return new ApiError(403, 'ACCOUNT_DISABLED', 'The account is disabled.');
  }

  async #read(token: string, use: Claims['use']): Promise<Claims | undefined> {
    const claims = (await verify(token, this.#secret, 'HS256').catch(() => undefined)) as Claims | undefined;
    this.backend.alive.throwIfAborted();
    return claims?.use === use ? claims : undefined;
  }

  async #issue(account: Account, session: Session): Promise<object> {
    const iat = nowInSeconds();
    const exp = iat + (this.backend.faults.strike('short-tokens')?.fault.seconds ?? HOUR);
    const { identityId, email, displayName, home } = account;
    const claims = {
      sub: identityId,
      sid: session.id,
      generation: session.generation,
      jti: this.backend.clock.now(),
      iat,
    };
    return {
      access_token: await sign({ ...claims, use: 'access', email, home, exp }, this.#secret),
      refresh_token: await sign({ ...claims, use: 'refresh', exp: iat + 30 * DAY }, this.#secret),
      token_type: 'Bearer',
      // As on the server: a login gives the session's end in milliseconds, a refresh the token's end in seconds.
      expires_at: session.generation === 0 ? session.ends_at * 1000 : exp,
      identity: {
        id: identityId,
        email,
        display_name: displayName,
        avatar_url: null,
        email_verified: false,
        linked_providers: [],
        home,
      },
    };
  }
}
