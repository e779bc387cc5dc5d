export const EXECUTION_MODES = ['automatic', 'approve_then_auto', 'step_by_step', 'manual'] as const;
export type ExecutionMode = (typeof EXECUTION_MODES)[number];

export interface Agent {
  name: string;
  title: string;
  description?: string;
  /** Unknown when the server hides its agents and config.json names no mode. */
  mode?: ExecutionMode;
  isScripted: boolean;
  starterPrompts: string[];
  toolPaths: string[];
  tokenBudget?: number;
  /** The agent's node as stored, for the inspector. */
  properties: Record<string, unknown>;
}

const PLANNING_TOOLS = new Set(['create-plan', 'add-task', 'update-task', 'get-plan-status']);

export function isPlanningTool(functionName: string): boolean {
  return PLANNING_TOOLS.has(functionName);
}

export interface Tool {
  path: string;
  name: string;
  /** The agent lists it, but the server has no such function, or does not let us read it. */
  isMissing: boolean;
  description?: string;
  inputSchema: Record<string, unknown>;
  isReadOnly: boolean;
}

/** What a tool did when called with no model. */
export interface ToolTrial {
  result?: unknown;
  error?: string;
  durationMs: number;
  progress: string[];
}
