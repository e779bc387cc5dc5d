import { stopAgent } from '../store/stop-agent.ts';
import { type Conversation, useConversation } from './use-conversation.ts';
import { useDatabase } from './use-database.ts';

/** Asks the server to stop the agent. It throws when the request was refused. */
export function useStopAgent(store: Conversation): (() => Promise<void>) | undefined {
  const db = useDatabase();
  const canStop = useConversation(store, ({ conversation }) => conversation?.hasAgentRun);
  return canStop ? () => stopAgent(db, store) : undefined;
}
