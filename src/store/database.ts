import { QueryClient } from '@tanstack/react-query';
import type { User } from '../domain/conversation.ts';
import type { Instant } from '../domain/time.ts';
import type { Client } from '../raisin/client.ts';
import type { ConsoleConfig } from '../raisin/config.ts';
import { ConversationManager } from '../raisin/conversation-manager.ts';
import { keepTrying } from '../raisin/delays.ts';
import { Notes } from '../raisin/notes.ts';
import { Sql } from '../raisin/sql.ts';
import type { Timings } from '../raisin/timings.ts';
import { ConversationCache } from './conversation-cache.ts';
import { createDecisionStates, type DecisionStates } from './decision-states.ts';
import type { Environment } from './environment.ts';
import type { LocalData } from './local-data.ts';
import { PlanIndex } from './plan-index.ts';
import type { Session } from './session.ts';
import { Sync } from './sync.ts';

/** Everything that belongs to one signed-in user in one tab. Closing it leaves nothing of them behind. */
export class Database implements Client {
  readonly user: User;
  readonly config: ConsoleConfig;
  readonly environment: Environment;
  readonly timings: Timings;
  readonly serverNow: () => Instant;
  readonly newId: () => string;
  readonly data: LocalData;
  readonly sql: Sql;
  readonly conversations: ConversationManager;
  readonly notes: Notes;
  readonly plans = new PlanIndex();
  readonly list = new ConversationCache(this);
  readonly sync = new Sync(this);
  readonly decisionStates: DecisionStates;
  // The sync module decides when to read again, and the browser's idea of "offline" says nothing of a local server.
  readonly queries = new QueryClient({
    defaultOptions: { queries: { staleTime: Infinity, retry: false, networkMode: 'always' } },
  });
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;

  constructor(session: Session, user: User) {
    this.user = user;
    this.config = session.config;
    this.environment = session.environment;
    this.timings = session.environment.timings;
    this.serverNow = session.serverNow;
    this.newId = session.environment.newId;
    this.data = session.dataOf(user);
    this.sql = new Sql(session.http, session.credentialsOf(user));
    this.conversations = new ConversationManager(this);
    this.notes = new Notes(this.sql, user);
    this.decisionStates = createDecisionStates(this.data);
    this.sync.start();
    // Reads made with the old token may have come back empty.
    this.closed.addEventListener(
      'abort',
      session.state.subscribe(() => void this.sync.catchUp()),
    );
    void this.environment.firstPaint
      .then(() => keepTrying(() => import('./resume.ts'), this.timings.retry, this.closed))
      .then((resume) => this.closed.aborted || resume?.resumeUnfinished(this));
  }

  close(): void {
    this.#closing.abort();
    this.queries.clear();
  }
}
