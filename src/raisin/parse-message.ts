import * as v from 'valibot';
import type { ChatMessage, MessageBody } from '../domain/message.ts';
import { parentPath } from '../domain/paths.ts';
import { PLAN_STATUSES, type PlanTask, PRIORITIES } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import {
  asInstant,
  asNumber,
  asObject,
  asOneOf,
  asText,
  type Properties,
  parseNodes,
  type StoredNode,
} from './parse-node.ts';
import { splitArguments } from './parse-tool.ts';

const ROLES = ['user', 'assistant', 'system', 'tool'] as const;

// Strict about what an operator approves: a plan with one unreadable task is an unreadable plan.
const cardSchema = v.looseObject({
  plan_path: v.pipe(v.string(), v.nonEmpty()),
  title: v.string(),
  status: v.picklist(PLAN_STATUSES),
  tasks: v.array(v.looseObject({ title: v.string() })),
});

/** Leaves out what the source lacks, so that tasks from two sources can be laid over each other. */
export function parseTask(source: Properties, taskId: string | undefined): PlanTask {
  const description = asText(source.description);
  const priority = asOneOf(PRIORITIES, source.priority);
  return {
    taskId,
    title: asText(source.title) ?? 'Untitled task',
    status: asText(source.status) ?? 'pending',
    ...(description !== undefined && { description }),
    ...(priority && { priority }),
  };
}

function parseCard(data: Properties): MessageBody {
  const result = v.safeParse(cardSchema, data);
  if (!result.success)
    return { kind: 'unreadable', problem: `a plan with no valid "${v.getDotPath(result.issues[0])}"` };
  const { plan_path: planPath, title, status, tasks } = result.output;
  const card = {
    planPath,
    planId: asText(data.plan_id),
    title,
    description: asText(data.description) ?? '',
    status,
    tasks: tasks.map((task) => parseTask(task, asText(task.task_id) ?? asText(task.id))),
    lastActionId: asText(data.last_plan_action_id),
  };
  return { kind: 'plan', card };
}

function parseTaskUpdate(data: Properties): MessageBody {
  const taskId = asText(data.task_id);
  const status = asText(data.status);
  const update = {
    planPath: asText(data.plan_path),
    planId: asText(data.plan_id),
    // With no task id it comes from get-plan-status, and `status` is the plan's.
    planStatus: asOneOf(PLAN_STATUSES, data.plan_status ?? (taskId ? undefined : status)),
    totalTasks: asNumber(data.total_tasks),
    task: taskId && status ? { taskId, status, title: asText(data.title) } : undefined,
  };
  return { kind: 'task-update', update };
}

function parseToolStep(data: Properties, id: string, at: Instant): MessageBody {
  const status = asText(data.status) ?? 'completed';
  const summary = data.result_summary;
  const call = {
    id: asText(data.tool_call_id) ?? id,
    functionName: asText(data.function_name) ?? asText(data.tool_name) ?? 'tool',
    arguments: splitArguments(data.arguments).arguments,
    startedAt: at,
    wasRefused: status === 'declined',
  };
  if (status === 'completed') return { kind: 'tool', call: { ...call, status, result: summary } };
  return {
    kind: 'tool',
    call: { ...call, status: 'failed', error: asText(summary) ?? `The call ended as "${status}".` },
  };
}

function parseBody(
  type: string,
  data: Properties,
  content: string | undefined,
  node: StoredNode,
  at: Instant,
): MessageBody {
  if (type === 'ai_plan') return parseCard(data);
  if (type === 'ai_task_update') return parseTaskUpdate(data);
  if (type === 'ai_tool_call') return parseToolStep(data, node.id, at);
  if (content === undefined) return { kind: 'unreadable', problem: 'a message with no text' };
  if (type === 'ai_thought') return { kind: 'thought' };
  if (type === 'chat' || type === 'direct_message') return { kind: 'text' };
  return { kind: 'unreadable', problem: `a message of the unknown type "${type}"` };
}

export function messageText({ body, content }: Properties): string | undefined {
  return asText(asObject(body).content) ?? asText(asObject(body).message_text) ?? asText(body) ?? asText(content);
}

export function parseMessage(node: StoredNode): ChatMessage {
  const { properties } = node;
  // Delivery copies the text into `data` twice more; holding those would triple a conversation's memory.
  const { content: _content, message_text: _text, ...data } = asObject(properties.data);
  const content = messageText(properties);
  const messageType = asText(properties.message_type) ?? 'chat';
  const senderId = asText(properties.sender_id);
  const writtenAt = asInstant(properties.created_at);
  return {
    id: node.id,
    path: node.path,
    conversationPath: parentPath(node.path),
    role: asOneOf(ROLES, properties.role) ?? (senderId?.startsWith('agent:') ? 'assistant' : 'user'),
    content: content ?? '',
    timestamp: (writtenAt && asText(properties.created_at)) || node.cursor,
    writtenAt: writtenAt ?? node.createdAt,
    storedAt: node.createdAt,
    cursor: node.cursor,
    revisedAt: node.updatedAt,
    messageType,
    senderId,
    recipientId: asText(properties.recipient_id),
    senderDisplayName: asText(data.sender_display_name) ?? asText(properties.sender_display_name),
    clientId: asText(properties.client_id),
    finishReason: asText(data.finish_reason) ?? asText(properties.finish_reason),
    status: asText(properties.status),
    readAt: asText(properties.read_at),
    data,
    ...parseBody(messageType, data, content, node, writtenAt ?? node.createdAt),
  };
}

export const parseMessages = (rows: readonly unknown[]): ChatMessage[] => parseNodes(rows).map(parseMessage);
