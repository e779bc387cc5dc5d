import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { agentConversationPath, agentNameOf } from '../../domain/paths.ts';
import { messageOf } from '../../raisin/errors.ts';
import { applyPlanAction } from '../agent/plan-actions.ts';
import { invalid } from '../api-error.ts';
import type { Backend } from '../backend.ts';
import { check } from '../request-body.ts';
import type { User } from '../types.ts';

export interface Invocation {
  executionId: string;
  userId: string;
  functionPath: string;
  input: unknown;
}

const stopSchema = z.object({ conversation_path: z.string() });

function requestStop(backend: Backend, userId: string, input: unknown): object {
  const { conversation_path: path } = check(stopSchema, input, 'The input');
  const reference = backend.nodesOf(userId).get(path)?.properties.agent_ref;
  const agent = agentNameOf(String(reference?.['raisin:path'] ?? reference));
  if (!agent) throw new Error(`Conversation not found: ${path}`);
  return { success: true, stopped: backend.turns.stop(agentConversationPath(agent, path), userId) };
}

const FUNCTIONS = new Map<string, (backend: Backend, userId: string, input: unknown) => object>([
  ['/lib/raisin/ai/plan-approval-handler', applyPlanAction],
  ['/lib/raisin/ai/request-conversation-stop', requestStop],
]);

const executionKey = (userId: string, executionId: string): string =>
  JSON.stringify(['execution', userId, executionId]);

export function executionOf(backend: Backend, userId: string, executionId: string): object | undefined {
  return backend.database.entry(executionKey(userId, executionId));
}

function record(backend: Backend, { userId, executionId }: Invocation, patch: object): void {
  const execution = { ...executionOf(backend, userId, executionId), ...patch };
  backend.database.setEntry(executionKey(userId, executionId), execution);
}

/** Queues a function. The receipt says no more than that. */
export function invoke(backend: Backend, user: User, functionPath: string, input: unknown): object {
  if (!FUNCTIONS.has(functionPath)) throw invalid(`Function '${functionPath}' not found`);
  if (backend.faults.denies('execute')) throw invalid(`Permission denied: Cannot execute '${functionPath}'`);
  const invocation = { executionId: randomUUID(), userId: user.id, functionPath, input };
  const { executionId: execution_id } = invocation;
  const started_at = backend.clock.now();
  record(backend, invocation, { execution_id, function_path: functionPath, status: 'scheduled', started_at });
  return { execution_id, job_id: String(backend.jobs.enqueue({ kind: 'invoke', ...invocation })) };
}

export function runInvocation(backend: Backend, invocation: Invocation): void {
  const failure = backend.faults.strike('fail-job');
  if (failure) throw new Error(failure.fault.message ?? 'The job failed.');
  const result = FUNCTIONS.get(invocation.functionPath)?.(backend, invocation.userId, invocation.input);
  record(backend, invocation, { status: 'completed', result: { success: true, result, error: null, logs: [] } });
}

/** As on the server, the status stays `scheduled`. Unlike there, the job is not tried again. */
export function recordFailure(backend: Backend, invocation: Invocation, error: unknown): void {
  record(backend, invocation, { result: { success: false, result: null, error: messageOf(error), logs: [] } });
}
