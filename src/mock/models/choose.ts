import type { Chat } from '../agent/chat.ts';
import { Plan } from '../agent/plan.ts';
import { scriptedModel } from './scripted.ts';
import type { Model, Script, ToolCall } from './types.ts';

export const SCRIPTED = 'scripted';

const noScript: Script = () => ({
  text: 'I run on the scripted model and have no script. Give me a `script` or a `provider`.',
});

/** Task ids are made at run time, so a script names a task by its number. */
function withTaskId(chat: Chat, call: ToolCall): ToolCall {
  const args = call.arguments as { task_id?: unknown } | undefined;
  if (call.name !== 'update-task' || typeof args?.task_id !== 'number') return call;
  return {
    ...call,
    arguments: { ...args, task_id: Plan.latest(chat)?.tasks[args.task_id - 1]?.id ?? `task ${args.task_id}` },
  };
}

/** The model for a conversation's next round: a round that a test queued, or else the agent's own. */
export function modelFor(chat: Chat): Model {
  const { agent, backend } = chat;
  const queued = backend.queuedRounds.get(agent.name)?.shift();
  const provider = queued ? undefined : backend.registry.providerOf(agent);
  if (provider) {
    // Loaded on first use, as the AI SDK would double the time to start.
    return async (request, output) => (await import('./remote.ts')).remoteModel(agent, provider)(request, output);
  }
  const model = scriptedModel(queued ? () => queued : (agent.script ?? noScript), backend.pacing.chunkDelayMs);
  return async (request, output) => {
    const reply = await model(request, output);
    return { ...reply, toolCalls: reply.toolCalls.map((call) => withTaskId(chat, call)) };
  };
}
