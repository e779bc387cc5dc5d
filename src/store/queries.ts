import { type QueryKey, queryOptions, type UnusedSkipTokenOptions } from '@tanstack/react-query';
import type { Agent, Tool } from '../domain/agent.ts';
import type { Person } from '../domain/conversation.ts';
import { listAgents, listPeople, listTools } from '../raisin/directory.ts';
import type { Database } from './database.ts';

const DIRECTORY_STALE_MS = 60_000;

export type Query<Data> = UnusedSkipTokenOptions<Data, Error, Data, QueryKey>;

function directoryQuery<Data>(queryKey: QueryKey, queryFn: () => Promise<Data>): Query<Data> {
  return queryOptions({ queryKey, queryFn, staleTime: DIRECTORY_STALE_MS });
}

export const agentsQuery = (db: Database): Query<Agent[]> =>
  directoryQuery(['agents'], () => listAgents(db.sql, db.config.agents));

export const peopleQuery = (db: Database): Query<Person[]> =>
  directoryQuery(['people'], async () => (await listPeople(db.sql)).filter(({ id }) => id !== db.user.id));

export const toolsQuery = (db: Database, paths: readonly string[]): Query<Tool[]> =>
  directoryQuery(['tools', paths], () => listTools(db.sql, paths));
