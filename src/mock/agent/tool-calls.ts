import { randomUUID } from 'node:crypto';
import { isTestConversation, parentPath } from '../../domain/paths.ts';
import { isNestedDeeperThan, LIMITS } from '../limits.ts';
import type { ToolCall } from '../models/types.ts';
import { failure, type Outcome, runTool } from '../tools/run.ts';
import { inputOf, type Tool, type WorkTool } from '../tools/tool.ts';
import type { StoredNode } from '../types.ts';
import type { Chat } from './chat.ts';
import { type Gate, Refusal } from './gate.ts';
import { Plan } from './plan.ts';

export interface TurnScope {
  chat: Chat;
  gate: Gate;
  tools: Tool[];
  runId: string;
  signal: AbortSignal;
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const areUsable = (args: unknown): args is object => isObject(args) && !isNestedDeeperThan(args, LIMITS.nesting);

/** Stores a call and announces it. */
export function openCall(
  chat: Chat,
  messagePath: string,
  { name, arguments: args = {} }: ToolCall,
  round: number,
): StoredNode {
  const id = `call-${randomUUID()}`;
  const context = {
    workspace: 'ai',
    chat_path: chat.path,
    msg_path: messagePath,
    conversation_path: chat.path,
    agent_name: chat.agent.name,
    sender_id: chat.user.id,
    execution_mode: chat.mode,
    orchestration_mode: chat.mode,
    orchestration_round: round,
  };
  const shown = areUsable(args) ? args : { unreadable: typeof args === 'string' ? args : 'Not a JSON object' };
  const stored = { ...shown, __raisin_context: context };
  chat.emit('tool_call_started', { toolCallId: id, functionName: name, arguments: stored });
  const properties = { tool_call_id: id, function_name: name, arguments: stored, status: 'running' };
  return chat.nodes.insert(`${messagePath}/${id}`, 'raisin:AIToolCall', properties);
}

/** Stores a call's outcome, and returns the event that tells of it. */
export function closeCall(chat: Chat, call: StoredNode, { result, error }: Outcome, durationMs?: number): object {
  const { tool_call_id, function_name } = call.properties;
  const properties = { tool_call_id, function_name, result, error, duration_ms: durationMs };
  chat.nodes.insert(`${call.path}/result`, 'raisin:AIToolSingleCallResult', properties);
  chat.nodes.update(call.path, { status: error === undefined ? 'completed' : 'failed' });
  return { toolCallId: tool_call_id, functionName: function_name, result: result ?? null, error, durationMs };
}

function runWork(
  { chat, runId, signal }: TurnScope,
  tool: WorkTool,
  call: StoredNode,
  args: unknown,
): Promise<Outcome> {
  const { backend, agent } = chat;
  const { tool_call_id: stepId, arguments: stored } = call.properties;
  return runTool(backend, tool, args, {
    runId,
    stepId,
    signal,
    mode: isTestConversation(chat.id) ? 'test' : 'live',
    userId: chat.user.id,
    context: stored.__raisin_context,
    onProgress: (message) => chat.log('info', message, `tool-progress:${stepId}`),
    onStart(input) {
      backend.journal?.toolRuns.push({
        conversationId: chat.id,
        agent: agent.name,
        tool: tool.name,
        input,
        readOnly: tool.readOnly,
        taskTitle: Plan.latest(chat)?.tasks.find((task) => task.properties.status === 'in_progress')?.properties.title,
      });
      return backend.toolHolds.get(tool.name)?.wait();
    },
  });
}

/** Takes a call through the gate and runs it. */
export async function performCall(scope: TurnScope, call: StoredNode, request: ToolCall): Promise<Outcome> {
  const { chat, gate, tools } = scope;
  const { name, arguments: args = {}, outcome: standIn } = request;
  const tool = tools.find((offered) => offered.name === name);
  try {
    if (!areUsable(args))
      throw new Error(`The arguments for ${name} are not a JSON object of at most ${LIMITS.nesting} levels.`);
    if (tool?.category === 'planning') {
      const input = inputOf(tool, tool.inputSchema.safeParse(args));
      const turn = { chat, gate, messagePath: parentPath(call.path) };
      return { result: chat.backend.database.transaction(() => tool.apply(input, turn)) };
    }
    if (tool && !tool.readOnly) gate.allowWork();
    if (standIn) return standIn;
    if (!tool)
      throw new Error(`There is no tool named ${name}. Use one of: ${tools.map((each) => each.name).join(', ')}`);
    return await runWork(scope, tool, call, args);
  } catch (error) {
    if (!(error instanceof Refusal)) return failure(error);
    chat.log('warn', `${name}: ${error.message}`, 'gate');
    return { result: { error: error.message, refused_by: 'plan-gate' } };
  }
}
