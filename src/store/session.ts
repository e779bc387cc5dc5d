import * as v from 'valibot';
import { createStore, type StoreApi } from 'zustand/vanilla';
import type { User } from '../domain/conversation.ts';
import type { Instant } from '../domain/time.ts';
import type { ConsoleConfig } from '../raisin/config.ts';
import { waitAtMost } from '../raisin/delays.ts';
import { isError, RaisinError } from '../raisin/errors.ts';
import { Http } from '../raisin/http.ts';
import type { Login } from '../raisin/login.ts';
import { type Credentials, whoIs } from '../raisin/sql.ts';
import { logOut, refreshTokens, type Tokens } from '../raisin/tokens.ts';
import type { Environment } from './environment.ts';
import type { LocalData } from './local-data.ts';

const REFRESH_AFTER_SHARE_OF_LIFE = 0.8;

const storedSession = v.object({
  user: v.object({ id: v.string(), home: v.string(), email: v.string(), displayName: v.string() }),
  tokens: v.object({
    accessToken: v.string(),
    refreshToken: v.string(),
    receivedAt: v.number(),
    expiresAt: v.number(),
    clockOffsetMs: v.number(),
  }),
});

export interface SessionState {
  user?: User;
  tokens?: Tokens;
  /** Whose session the server ended. Their drafts are still there. */
  expiredFor?: string;
}

/** Who is signed in. All tabs share one session, and one of them refreshes it for the rest. */
export class Session {
  readonly state: StoreApi<SessionState>;
  readonly config: ConsoleConfig;
  readonly environment: Environment;
  readonly http: Http;
  readonly #scope: string;
  readonly #data: LocalData;
  #refreshing: Promise<void> | undefined;
  #spentRefreshToken: string | undefined;

  constructor(config: ConsoleConfig, environment: Environment) {
    this.config = config;
    this.environment = environment;
    this.http = new Http(config, environment.fetch);
    this.#scope = `${config.server} ${config.tenant} ${config.repository}`;
    this.#data = environment.data.within(this.#scope);
    this.state = createStore<SessionState>(() => this.#data.get('session', storedSession) ?? {});
    environment.tabs.listen((message) => {
      if (message.type !== 'session' || message.scope !== this.#scope) return;
      this.#adopt(v.is(storedSession, message.session) ? message.session : { expiredFor: message.reason });
    });
  }

  readonly serverNow = (): Instant =>
    (this.environment.now() + (this.state.getState().tokens?.clockOffsetMs ?? 0)) * 1000;

  /** What this user keeps in the browser. Once they sign out, a late reply cannot put anything back. */
  dataOf(user: User): LocalData {
    return this.#data.within(`user ${user.id}`, () => {
      const state = this.state.getState();
      return state.user?.id === user.id || state.expiredFor === user.email;
    });
  }

  async signIn(login: Login): Promise<void> {
    const { logIn } = await import('../raisin/login.ts');
    this.#publish(await logIn(this.http, login, this.environment.now, this.environment.pageOrigin));
  }

  /** Also deletes the user's drafts, since the next person at this browser could read them. */
  signOut(): void {
    const { tokens } = this.state.getState();
    this.#publish({});
    if (tokens) void logOut(this.http, tokens.accessToken);
  }

  /** They stop working when this user signs out, so a late request never goes out as the next user. */
  credentialsOf(user: User): Credentials {
    const current = (): Tokens => {
      const state = this.state.getState();
      if (state.user?.id !== user.id || !state.tokens) throw new RaisinError('signed-out', 'You are signed out.');
      return state.tokens;
    };
    const renew = async (rejectedToken: string): Promise<void> => {
      if (current().accessToken === rejectedToken) await this.#refresh(current());
      if (current().accessToken !== rejectedToken) return;
      this.#publish({ expiredFor: user.email });
      current();
    };
    const token = async (): Promise<string> => {
      const tokens = current();
      const lifeUsed = (this.environment.now() - tokens.receivedAt) / (tokens.expiresAt - tokens.receivedAt);
      if (lifeUsed >= 1) await renew(tokens.accessToken);
      else if (lifeUsed >= REFRESH_AFTER_SHARE_OF_LIFE) this.#refresh(tokens).catch(() => undefined);
      return current().accessToken;
    };
    return { token, renew };
  }

  /** Throws when the server cannot be reached and the refresh token is still good. */
  #refresh(tokens: Tokens): Promise<void> {
    this.#refreshing ??= this.#exchange(tokens).finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  async #exchange({ accessToken, refreshToken, receivedAt }: Tokens): Promise<void> {
    const isOutdated = (): boolean => this.state.getState().tokens?.refreshToken !== refreshToken;
    const stored = this.#data.get('session', storedSession);
    if (stored && stored.tokens.receivedAt > receivedAt) return this.#adopt(stored);
    if (this.#spentRefreshToken === refreshToken) return;
    // A refresh cannot be repeated, so it is not risked on a server that does not answer.
    await whoIs(this.http, accessToken).catch((error) => {
      if (isError(error, 'unreachable')) throw error;
    });
    if (isOutdated()) return;
    this.#spentRefreshToken = refreshToken;
    if (!(await this.environment.tabs.claim(`refresh ${refreshToken.slice(-24)}`)))
      return this.#awaitOtherTab(isOutdated);
    const tokens = await refreshTokens(this.http, refreshToken, this.environment.now).catch(() => undefined);
    if (tokens && !isOutdated()) this.#publish({ user: this.state.getState().user, tokens });
  }

  async #awaitOtherTab(isOutdated: () => boolean): Promise<void> {
    if (isOutdated()) return;
    const { promise: changed, resolve } = Promise.withResolvers<void>();
    const stopListening = this.state.subscribe(() => resolve());
    await waitAtMost(this.environment.timings.otherTabRefresh, changed);
    stopListening();
    const stored = this.#data.get('session', storedSession);
    if (stored && !isOutdated()) this.#adopt(stored);
  }

  #publish(state: SessionState): void {
    if (state.tokens) this.#data.set('session', state);
    else this.#data.remove('session');
    this.environment.tabs.post({ type: 'session', scope: this.#scope, session: state, reason: state.expiredFor });
    this.#adopt(state);
  }

  #adopt(state: SessionState): void {
    const before = this.state.getState().user;
    // The same object while the user stays the same, so that nothing restarts on a refresh.
    this.state.setState({ ...state, user: before && before.id === state.user?.id ? before : state.user }, true);
    if (before && !state.user && !state.expiredFor) this.dataOf(before).clear();
  }
}
