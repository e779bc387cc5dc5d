import { useCallback, useSyncExternalStore } from 'react';
import type { Agent } from '../domain/agent.ts';
import { agentsQuery } from '../store/queries.ts';
import { useDatabase } from './use-database.ts';

/** The agents that the sync module has put in the query cache. Reading them needs no query observer for each row. */
export function useKnownAgents(): readonly Agent[] | undefined {
  const db = useDatabase();
  const subscribe = useCallback(
    (onChange: () => void) => db.queries.getQueryCache().subscribe(({ type }) => type === 'updated' && onChange()),
    [db],
  );
  return useSyncExternalStore(subscribe, () => db.queries.getQueryData<Agent[]>(agentsQuery(db).queryKey));
}

export function useAgent(name: string | undefined): Agent | undefined {
  return useKnownAgents()?.find((agent) => agent.name === name);
}

/** Names any agent, also one that the server does not list. */
export function useAgentTitles(): (name: string | undefined) => string {
  const agents = useKnownAgents();
  return (name) => agents?.find((agent) => agent.name === name)?.title ?? name ?? 'Agent';
}
