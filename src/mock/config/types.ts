import type { z } from 'zod';
import type { ExecutionMode } from '../../domain/agent.ts';
import type { Script } from '../models/types.ts';
import type { Credentials } from '../types.ts';

/** An agent: its name, and the properties of a `raisin:AIAgent` node. */
export interface AgentConfig {
  name: string;
  title?: string;
  description?: string;
  system_prompt?: string;
  rules?: string[];
  /** A key of `providers`, or `scripted` (the default). */
  provider?: string;
  model?: string;
  temperature?: number;
  max_tokens?: number;
  thinking_enabled?: boolean;
  task_creation_enabled?: boolean;
  execution_mode?: ExecutionMode;
  /** `plugin.tool` names and function paths. */
  tools?: string[];
  max_history_messages?: number;
  max_conversation_tokens?: number;
  /** Tool rounds in one turn. Default: 20. */
  max_iterations?: number;
  starter_prompts?: string[];
  /** What the `scripted` provider answers. */
  script?: Script;
  [property: string]: unknown;
}

export interface ToolStep {
  runId: string;
  stepId: string;
  tenantId: string;
  /** `test` in the test chat and in a direct call. */
  mode: 'test' | 'live';
  /** Aborted when the turn is stopped or the tool times out. */
  signal: AbortSignal;
  /** Shows a progress line on the running call. */
  emit(message: string): Promise<void>;
  /** JSON values in the mock's database, kept apart by user and by mode. */
  store: { get<Value>(key: string): Value | undefined; set(key: string, value: unknown): void };
}

export interface ToolDefinition<Schema extends z.ZodType = z.ZodType> {
  name: string;
  title?: string;
  description: string;
  inputSchema: Schema;
  /** Lets it run without an approved plan. */
  readOnly?: boolean;
  execute(input: z.output<Schema>, step: ToolStep): unknown;
}

export interface PluginServer {
  registerTool<Schema extends z.ZodType>(tool: ToolDefinition<Schema>): void;
}

export type Plugin = (server: PluginServer) => void | Promise<void>;

/** An OpenAI-compatible endpoint. */
export interface ProviderConfig {
  baseUrl: string;
  /** The environment variable that holds the key. */
  apiKeyEnv?: string;
}

/** What a `raisin:Function` gets as `raisin.sql`. Both are synchronous, as on the server. */
export interface FunctionSql {
  query(sql: string, params: unknown[]): unknown[];
  execute?(sql: string, params: unknown[]): number;
}

export interface MockConfig {
  agents?: AgentConfig[];
  /** Folders laid out like the `functions` workspace, with a `.node.yaml` for each agent and function. */
  folders?: string[];
  /** By plugin id. */
  plugins?: Record<string, Plugin>;
  providers?: Record<string, ProviderConfig>;
  sql?: FunctionSql;
  users?: Credentials[];
  /** Default: only when the config has no agents of its own. */
  demoAgents?: boolean;
  /** Default: 60,000. */
  toolTimeoutMs?: number;
  /** Where it came from, for error messages and relative folders. `loadConfig` sets it. */
  file?: string;
}
