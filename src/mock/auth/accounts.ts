import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import type { Backend } from '../backend.ts';
import type { Credentials, User } from '../types.ts';
import { hashPassword, isSamePassword, matchesHash } from './passwords.ts';

export const DEMO_ACCOUNT = { email: 'demo@example.com', password: 'countersign-demo', displayName: 'Demo operator' };
export const TEAMMATE_ACCOUNT = { ...DEMO_ACCOUNT, email: 'teammate@example.com', displayName: 'Demo teammate' };

export const MIN_PASSWORD_LENGTH = 8;
const MAX_FAILURES = 5;
const LOCK_MS = 15 * 60_000;

export interface Account extends User {
  identityId: string;
  /** Null for an account listed in the config, whose password is never stored. */
  passwordHash: string | null;
}

const SELECT =
  'SELECT id, email, home, display_name AS displayName, identity_id AS identityId, password_hash AS passwordHash FROM accounts';
const normalize = (email: string): string => email.trim().toLowerCase();

export class Accounts {
  readonly #listed: Map<string, Credentials>;
  readonly #attempts = new Map<string, { count: number; at: number }>();
  private readonly backend: Backend;

  constructor(backend: Backend, listed: Credentials[]) {
    this.backend = backend;
    this.#listed = new Map(listed.map((credentials) => [normalize(credentials.email), credentials]));
    for (const credentials of listed) if (!this.byEmail(credentials.email)) this.#create(credentials, null);
  }

  byId(id: string): Account | undefined {
    return this.backend.database.get(`${SELECT} WHERE id = ?`, id);
  }

  byEmail(email: string): Account | undefined {
    return this.backend.database.get(`${SELECT} WHERE email = ?`, normalize(email));
  }

  /** For a test's own calls, where a wrong address is a mistake in the test. */
  named(email: string = DEMO_ACCOUNT.email): Account {
    const account = this.byEmail(email);
    if (!account) throw new Error(`There is no account ${email}.`);
    return account;
  }

  all(): Account[] {
    return this.backend.database.all<Account>(SELECT).filter((account) => this.isEnabled(account));
  }

  /** A listed account stops working once it is no longer listed, as the demo account is not off loopback. */
  isEnabled(account: Account): boolean {
    return account.passwordHash !== null || this.#listed.has(account.email);
  }

  register(credentials: Credentials): Account {
    if (!z.email().max(254).safeParse(normalize(credentials.email)).success) {
      throw new ApiError(400, 'INVALID_EMAIL', 'That is not an email address.');
    }
    if (credentials.password.length < MIN_PASSWORD_LENGTH) {
      throw new ApiError(400, 'WEAK_PASSWORD', `The password needs at least ${MIN_PASSWORD_LENGTH} characters.`);
    }
    if (this.byEmail(credentials.email)) throw new ApiError(409, 'EMAIL_EXISTS', 'That email already has an account.');
    return this.#create(credentials, hashPassword(credentials.password));
  }

  async logIn({ email, password }: Credentials): Promise<Account> {
    const wrong = new ApiError(401, 'INVALID_CREDENTIALS', 'Invalid email or password');
    const account = this.byEmail(email);
    if (!account) throw wrong;
    const earlier = this.#attempts.get(account.id);
    const count = earlier && Date.now() - earlier.at < LOCK_MS ? earlier.count : 0;
    if (count >= MAX_FAILURES) throw new ApiError(429, 'ACCOUNT_LOCKED', 'Too many failed sign-ins. Wait 15 minutes.');
    // Counted before the slow check, so that parallel guesses count too.
    this.#attempts.set(account.id, { count: count + 1, at: Date.now() });
    const listed = this.#listed.get(account.email);
    const isRight = listed
      ? isSamePassword(password, listed.password)
      : account.passwordHash !== null && (await matchesHash(password, account.passwordHash));
    if (!isRight) throw wrong;
    this.#attempts.delete(account.id);
    return account;
  }

  #create(credentials: Credentials, passwordHash: string | null): Account {
    const { database } = this.backend;
    const id = randomUUID();
    const identityId = randomUUID();
    const email = normalize(credentials.email);
    const displayName = credentials.displayName?.trim() || email.slice(0, email.indexOf('@'));
    const home = `/users/internal/u_${id.replaceAll('-', '')}`;
    database.transaction(() => {
      database.run(
        'INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?)',
        id,
        identityId,
        email,
        displayName,
        home,
        passwordHash,
      );
      this.backend
        .nodesOf(id)
        .insert(home, 'raisin:User', { user_id: identityId, email, display_name: displayName }, id);
    });
    return { id, identityId, email, displayName, home, passwordHash };
  }
}
