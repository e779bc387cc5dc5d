import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Agent, Tool } from '../domain/agent.ts';
import type { Person } from '../domain/conversation.ts';
import { agentsQuery, peopleQuery, toolsQuery } from '../store/queries.ts';
import { useDatabase } from './use-database.ts';

/** For choosing an agent, which is when a newly added one should show. */
export function useAgentList(): UseQueryResult<Agent[]> {
  return useQuery(agentsQuery(useDatabase()));
}

export function usePeople(isWanted = true): UseQueryResult<Person[]> {
  return useQuery({ ...peopleQuery(useDatabase()), enabled: isWanted });
}

export function useTools(agent: Agent | undefined): UseQueryResult<Tool[]> {
  return useQuery(toolsQuery(useDatabase(), agent?.toolPaths ?? []));
}
