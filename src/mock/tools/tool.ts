import { z } from 'zod';
import { nodeName } from '../../domain/paths.ts';
import type { Chat } from '../agent/chat.ts';
import type { Gate } from '../agent/gate.ts';
import type { ToolDefinition, ToolStep } from '../config/types.ts';
import type { ToolOffer } from '../models/types.ts';
import { describeIssues } from '../request-body.ts';

interface ToolBase extends ToolOffer {
  /** Its node in the `functions` workspace. */
  path: string;
  title: string;
  readOnly: boolean;
  inputSchema: z.ZodType;
}

export interface WorkTool extends ToolBase {
  category?: undefined;
  /** `context` is what RaisinDB passes as `__raisin_context`. */
  execute(input: unknown, step: ToolStep, context: object): unknown;
}

export interface PlanningTool extends ToolBase {
  category: 'planning';
  apply(input: unknown, turn: { chat: Chat; gate: Gate; messagePath: string }): object;
}

export type Tool = WorkTool | PlanningTool;

export function describeTool(path: string, definition: Omit<ToolDefinition, 'name' | 'execute'>): ToolBase {
  const { title, description, inputSchema, readOnly = false } = definition;
  const { $schema: _, ...parameters } = z.toJSONSchema(inputSchema, { io: 'input', unrepresentable: 'any' });
  return { path, name: nodeName(path), title: title ?? nodeName(path), description, parameters, readOnly, inputSchema };
}

export function workTool<Schema extends z.ZodType>(
  path: string,
  definition: Omit<ToolDefinition<Schema>, 'name'>,
): WorkTool {
  return {
    ...describeTool(path, definition),
    execute: (input, step) => definition.execute(input as z.output<Schema>, step),
  };
}

export function inputOf<Input>(tool: Tool, result: z.ZodSafeParseResult<Input>): Input {
  if (!result.success) throw new Error(`Invalid arguments for ${tool.name}. ${describeIssues(result.error)}`);
  return result.data;
}
