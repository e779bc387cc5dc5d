import { parentPath } from '../../domain/paths.ts';
import type { AgentConfig } from '../config/types.ts';
import type { ChatMessage } from '../models/types.ts';
import type { Outcome } from '../tools/run.ts';
import type { StoredNode } from '../types.ts';
import type { Chat } from './chat.ts';

export const DEFAULT_HISTORY_MESSAGES = 50;

const GATED =
  'Before you change anything, propose a plan with create-plan and wait: other tools are refused until it is approved.';
const TRACKING = 'Set each task to in_progress with update-task before its work, and to completed after it.';
const PLANNING_INSTRUCTIONS = {
  automatic: 'For work of several steps, call create-plan and then run every task.',
  approve_then_auto: `${GATED} Once it is, run every task.`,
  step_by_step: `${GATED} Once it is, run one task per message, in order, then sum it up and stop.`,
  manual: `${GATED} Once it is, run only the task that the operator names.`,
};

function systemPrompt({
  system_prompt,
  rules = [],
  task_creation_enabled,
  execution_mode = 'automatic',
}: AgentConfig): string {
  return [
    system_prompt?.trim(),
    rules.length > 0 && `Rules:\n${rules.map((rule) => `- ${rule}`).join('\n')}`,
    task_creation_enabled && `${PLANNING_INSTRUCTIONS[execution_mode]} ${TRACKING}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** One stored message with its calls and their outcomes, as a model reads them. */
export function toChatMessages({ properties }: StoredNode, calls: [StoredNode, Outcome][]): ChatMessage[] {
  const message: ChatMessage = { role: properties.role, content: properties.content };
  if (calls.length === 0) return [message];
  message.tool_calls = calls.map(([{ properties: call }]) => {
    const { __raisin_context: _, ...args } = call.arguments;
    return {
      id: call.tool_call_id,
      type: 'function',
      function: { name: call.function_name, arguments: JSON.stringify(args) },
    };
  });
  const results = calls.map(([{ properties: call }, { result = null, error }]): ChatMessage => {
    const content = JSON.stringify(error === undefined ? result : { error });
    return { role: 'tool', content, tool_call_id: call.tool_call_id, name: call.function_name };
  });
  return [message, ...results];
}

/** The system prompt and the latest messages. A message is never parted from its tool results. */
export function loadHistory({ agent, nodes, path }: Chat): ChatMessage[] {
  const newest = agent.max_history_messages ?? DEFAULT_HISTORY_MESSAGES;
  const messages = nodes.children(path, 'raisin:Message', { newest }).reverse();
  const calls = new Map<string, [StoredNode, Outcome][]>(messages.map((message) => [message.path, []]));
  const byPath = new Map(nodes.inChat(path, { after: messages[0]?.created_at }).map((node) => [node.path, node]));
  for (const node of byPath.values()) {
    const result = node.node_type === 'raisin:AIToolCall' && byPath.get(`${node.path}/result`);
    if (result) calls.get(parentPath(node.path))?.push([node, result.properties]);
  }
  const history = messages.flatMap((message) => toChatMessages(message, calls.get(message.path) ?? []));
  const prompt = systemPrompt(agent);
  return prompt ? [{ role: 'system', content: prompt }, ...history] : history;
}
