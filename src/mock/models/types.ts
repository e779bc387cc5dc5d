import type { Priority } from '../../domain/plan.ts';
import type { Hold } from './hold.ts';

export interface TaskDraft {
  title: string;
  description?: string;
  priority?: Priority;
}

/** The arguments of `create-plan`. */
export interface PlanDraft {
  title: string;
  description?: string;
  reasoning?: string;
  tasks: TaskDraft[];
}

/** A message as OpenAI's chat completions have it. */
export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
  name?: string;
}

export interface ToolOffer {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  messages: ChatMessage[];
  tools: ToolOffer[];
}

export interface ToolCall {
  name: string;
  arguments?: unknown;
  /** In a script: stands in for the tool, which then does not run and need not exist. */
  outcome?: { result?: unknown; error?: string };
}

export interface Usage {
  input: number;
  output: number;
}

export interface ModelReply {
  toolCalls: ToolCall[];
  finishReason: string;
  usage: Usage;
}

export interface ModelOutput {
  signal: AbortSignal;
  onText(text: string): void;
  onThought(text: string): void;
}

/** One model round. It throws an error whose message the operator will read. */
export type Model = (request: ModelRequest, output: ModelOutput) => Promise<ModelReply>;

/** A string is streamed a few words at a time. A list is streamed item by item, and waits at each hold. */
export type ScriptedText = string | (string | Hold)[];

export interface ScriptedRound {
  thought?: ScriptedText;
  text?: ScriptedText;
  /** Spreads the chunks evenly over this time, in place of `chunkDelayMs`. */
  durationMs?: number;
  /** In `update-task`, a `task_id` that is a number stands for that task of the latest plan, counted from 1. */
  toolCalls?: ToolCall[];
  /** Fails the round after its text, as a provider would. */
  error?: string;
  finishReason?: string;
  usage?: Usage;
}

/** A model as a pure function of the conversation. */
export type Script = (request: ModelRequest) => ScriptedRound;
