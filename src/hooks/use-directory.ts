import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Agent, Tool } from '../domain/agent.ts';
import type { Person } from '../domain/conversation.ts';
import { agentsQuery, peopleQuery, toolsQuery } from '../store/queries.ts';
import { useDatabase } from './use-database.ts';

export function useAgents(): UseQueryResult<Agent[]> {
  // Many rows ask for this as they scroll into view; the sync module keeps it fresh.
  return useQuery({ ...agentsQuery(useDatabase()), refetchOnMount: false, retryOnMount: false });
}

export function useAgent(name: string | undefined): Agent | undefined {
  return useAgents().data?.find((agent) => agent.name === name);
}

/** Names any agent, also one that the server does not list. */
export function useAgentTitles(): (name: string | undefined) => string {
  const agents = useAgents().data;
  return (name) => agents?.find((agent) => agent.name === name)?.title ?? name ?? 'Agent';
}

export function usePeople(isWanted = true): UseQueryResult<Person[]> {
  return useQuery({ ...peopleQuery(useDatabase()), enabled: isWanted });
}

export function useTools(agent: Agent | undefined): UseQueryResult<Tool[]> {
  return useQuery(toolsQuery(useDatabase(), agent?.toolPaths ?? []));
}
