import { agentConversationPath, chatsFolder } from '../domain/paths.ts';
import type { Backend } from './backend.ts';
import { conversationPathOf } from './messaging/messages.ts';
import type { Nodes } from './storage/nodes.ts';
import type { AppliedPlanAction, Inspect, StoredNode, StoredPlan, ToolRun, User } from './types.ts';

export interface Journal {
  toolRuns: ToolRun[];
  planActions: AppliedPlanAction[];
  statements: ReturnType<Inspect['statements']>;
  refreshCount: number;
}

export const emptyJournal = (): Journal => ({ toolRuns: [], planActions: [], statements: [], refreshCount: 0 });
export const publicUser = ({ id, email, displayName, home }: User): User => ({ id, email, displayName, home });

function toStoredPlan(nodes: Nodes, { path, properties: { title, status } }: StoredNode): StoredPlan {
  const tasks = nodes.children(path, 'raisin:AITask');
  return {
    path,
    title,
    status,
    tasks: tasks.map(({ id, properties }) => ({ id, title: properties.title, status: properties.status })),
  };
}

export function inspector(backend: () => Backend): Inspect {
  const user = (email?: string): User => publicUser(backend().accounts.named(email));
  const nodes = (email?: string): Nodes => backend().nodesOf(user(email).id);
  const journal = (): Journal => {
    const kept = backend().journal;
    if (!kept) throw new Error('The logs are off. Start the mock with { faults: true }.');
    return kept;
  };
  const within = <Entry extends { conversationId: string }>(entries: Entry[], id?: string): Entry[] =>
    entries.filter(({ conversationId }) => id === undefined || conversationId === id);

  return {
    toolRuns: (id) => within(journal().toolRuns, id),
    planActions: (id) => within(journal().planActions, id),
    statements: () => [...journal().statements],
    refreshCount: () => journal().refreshCount,
    reset: () => void Object.assign(journal(), emptyJournal()),
    user,
    conversations: (email) => nodes(email).children(chatsFolder(user(email).home), 'raisin:Conversation'),
    messages: (id, email) => nodes(email).children(conversationPathOf(user(email), id), 'raisin:Message'),
    plans: (id, email) =>
      [...backend().registry.agents.keys()]
        .flatMap((agent) => nodes(email).taggedIn(agentConversationPath(agent, id), 'plan'))
        .map((plan) => toStoredPlan(nodes(email), plan)),
    notes: (email) => nodes(email).tagged('note'),
    openStreams: () => backend().streams.count,
    openSockets: () => backend().sockets.count,
  };
}
