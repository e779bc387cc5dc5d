import { nodeName, parentPath } from '../../domain/paths.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Backend } from '../backend.ts';
import type { Nodes } from '../storage/nodes.ts';
import { isAgentSide } from '../storage/tags.ts';
import type { StoredNode } from '../types.ts';
import type { Parameters } from './parameters.ts';

export interface Query {
  backend: Backend;
  caller: Caller;
  nodes: Nodes;
  $: Parameters;
}

export type Handler = (query: Query) => object[];
type Select = (query: Query) => StoredNode[];

const MESSAGE = 'raisin:Message';
const CONVERSATION = 'raisin:Conversation';
const CARD_TAGS = ['open-card', 'closed-card'] as const;
const ACTIVITY_REASONS = ['tool_calls', 'awaiting_plan_approval', 'awaiting_step_continue', 'max_continuation_depth'];

const isWithin = (path: string, root: string): boolean => root === '/' || path === root || path.startsWith(`${root}/`);

function isActivity({ node_type: type, properties }: StoredNode): boolean {
  return type.startsWith('raisin:AITool') || (type === MESSAGE && ACTIVITY_REASONS.includes(properties.finish_reason));
}

// Each of these statements takes the root of its search as $1.
function fromUsers(select: Select): Handler {
  return (query) =>
    select(query)
      .filter(({ path }) => !isAgentSide(path) && isWithin(path, query.$.text(1)))
      .map(({ node_type: _, ...row }) => row);
}

function fromAgentSide(select: Select): Handler {
  return (query) =>
    query.backend.faults.denies('read-ai')
      ? []
      : select(query).filter(({ path }) => isAgentSide(path) && isWithin(path, query.$.text(1)));
}

function fromFunctions(select: (query: Query) => { path: string; properties: object }[]): Handler {
  return (query) =>
    query.backend.faults.denies('list-agents')
      ? []
      : select(query).map(({ path, properties }) => ({ path, name: nodeName(path), properties }));
}

export const reads = {
  currentUser: ({ caller }) => [{ home: caller.home, user_id: caller.id }],
  agents: fromFunctions(({ backend }) => backend.registry.agentNodes()),
  tools: fromFunctions(({ backend, $ }) => backend.registry.toolNodes(Object.keys($.object(1)))),
  people: ({ backend, caller }) =>
    backend.accounts.all().flatMap(({ id, home, displayName }) => {
      const node = backend.nodesOf(id).get(home);
      if (!node) return [];
      const { node_type: _, ...row } = node;
      return id === caller.id ? row : { ...row, properties: { display_name: displayName } };
    }),

  node: fromUsers(({ nodes, $ }) => [nodes.get($.text(1)) ?? []].flat()),
  conversations: fromUsers(({ nodes, $ }) => nodes.children($.text(1), CONVERSATION)),
  recentConversations: fromUsers(({ nodes, $ }) => nodes.lastUpdated($.text(1), CONVERSATION, $.limit(2))),
  conversationsAt: fromUsers(({ nodes, $ }) =>
    Object.keys($.object(2))
      .flatMap((path) => nodes.get(path) ?? [])
      .filter((node) => node.node_type === CONVERSATION && parentPath(node.path) === $.text(1)),
  ),
  history: fromUsers(({ nodes, $ }) => nodes.children($.text(1), MESSAGE, { before: $.time(2), newest: $.limit(3) })),
  messagesSince: fromUsers(({ nodes, $ }) =>
    $.cursors().flatMap(({ path, after }) => nodes.children(path, MESSAGE, { after })),
  ),
  cardsSince: fromUsers(({ nodes, $ }) =>
    $.cursors().flatMap(({ path, after }) => CARD_TAGS.flatMap((tag) => nodes.taggedIn(path, tag, { after }))),
  ),
  closedCardsSince: fromUsers(({ nodes, $ }) =>
    $.cursors().flatMap(({ path, after }) => nodes.taggedIn(path, 'closed-card', { after })),
  ),
  openCards: ({ nodes, $ }) =>
    nodes
      .tagged('open-card')
      .filter(({ path }) => isWithin(path, $.text(1)))
      .map(({ node_type: _, properties, ...row }) => ({
        ...row,
        status: properties.data.status,
        written_at: properties.created_at,
      })),
  recentFailures: fromUsers(({ nodes, $ }) => nodes.tagged('failure', { newest: $.limit(2) })),
  allCardsSince: fromUsers(({ nodes, $ }) => CARD_TAGS.flatMap((tag) => nodes.tagged(tag, { after: $.time(2) }))),
  notesSince: fromUsers(({ nodes, $ }) =>
    $.cursors().flatMap(({ path, after }) => nodes.taggedIn(path, 'note', { after })),
  ),
  allNotesSince: fromUsers(({ nodes, $ }) => nodes.tagged('note', { after: $.time(2) })),

  activity: fromAgentSide(({ nodes, $ }) =>
    nodes.inChat($.text(1), { after: $.time(2), before: $.time(3) }).filter(isActivity),
  ),
  activeToolCalls: fromAgentSide(({ nodes, $ }) => nodes.taggedIn($.text(1), 'active-call')),
  latestAgentReply: fromAgentSide(({ nodes, $ }) => nodes.taggedIn($.text(1), 'reply', { newest: 1 })),
  unfinishedAgentReply: fromAgentSide(({ nodes, $ }) =>
    nodes
      .taggedIn($.text(1), 'reply', { newest: 1 })
      .filter(({ properties }) => properties.dispatch_phase !== 'terminal'),
  ),
  agentRepliesSince: fromAgentSide(({ nodes, $ }) =>
    $.cursors().flatMap(({ path, after }) => nodes.taggedIn(path, 'reply', { after })),
  ),
  planNodes: fromAgentSide(({ nodes, $ }) =>
    nodes.subtree($.text(1)).filter(({ node_type: type }) => type === 'raisin:AIPlan' || type === 'raisin:AITask'),
  ),
  costs: fromAgentSide(({ nodes, $ }) => nodes.taggedIn($.text(1), 'cost')),
  transcript: fromAgentSide(({ nodes, $ }) => nodes.subtree($.text(1))),
} satisfies Record<string, Handler>;
