import type { Instant } from './time.ts';

export interface ToolCallInfo {
  id: string;
  functionName: string;
  arguments: unknown;
  status: 'running' | 'completed' | 'failed';
  startedAt: Instant;
  /** The model reply that asked for it. Some providers reuse call ids from one reply to the next. */
  messagePath?: string;
  result?: unknown;
  error?: string;
  durationMs?: number;
  progress?: string;
  /** The server did not run it. */
  wasRefused?: boolean;
}

export type ToolCalls = ReadonlyMap<string, ToolCallInfo>;
export type ToolOutcome = 'running' | 'completed' | 'returned-error' | 'failed' | 'refused' | 'unknown';

export const toolCallKey = (call: Pick<ToolCallInfo, 'id' | 'messagePath'>): string =>
  `${call.messagePath ?? ''}#${call.id}`;

/** The `{error}` that a tool gave back as data. */
function returnedError(result: unknown): unknown {
  const error = typeof result === 'object' && result !== null && 'error' in result ? result.error : undefined;
  return error || undefined;
}

export function toolOutcome(
  call: Pick<ToolCallInfo, 'status' | 'result' | 'wasRefused'>,
  canStillFinish: boolean,
): ToolOutcome {
  if (call.status === 'running') return canStillFinish ? 'running' : 'unknown';
  if (call.wasRefused) return 'refused';
  if (call.status === 'failed') return 'failed';
  return returnedError(call.result) === undefined ? 'completed' : 'returned-error';
}

/** Adds what is new about each call, from events or stored nodes in any order. A finished call stays finished. */
export function mergeToolCalls(known: ToolCalls, incoming: readonly ToolCallInfo[]): ToolCalls {
  if (incoming.length === 0) return known;
  const merged = new Map(known);
  for (const call of incoming) {
    const keyWithoutReply = toolCallKey({ id: call.id });
    const before = merged.get(toolCallKey(call)) ?? merged.get(keyWithoutReply);
    const outcome = before && before.status !== 'running' && call.status === 'running' ? before : call;
    merged.delete(keyWithoutReply);
    merged.set(toolCallKey(call), {
      ...outcome,
      messagePath: call.messagePath,
      functionName: call.functionName || (before?.functionName ?? ''),
      arguments: call.arguments ?? before?.arguments,
      startedAt: Math.min(call.startedAt, before?.startedAt ?? Infinity),
      durationMs: outcome.durationMs ?? before?.durationMs,
      result: outcome.result === undefined ? before?.result : outcome.result,
      progress: outcome.status === 'running' ? (call.progress ?? before?.progress) : undefined,
    });
  }
  return merged;
}

/** Completion and progress events name only the id. */
export function latestCallWithId(calls: ToolCalls, id: string, notAfter: Instant): ToolCallInfo | undefined {
  let latest: ToolCallInfo | undefined;
  for (const call of calls.values()) {
    if (call.id === id && call.startedAt <= notAfter && call.startedAt >= (latest?.startedAt ?? 0)) latest = call;
  }
  return latest;
}
