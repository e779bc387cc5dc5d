import * as v from 'valibot';
import { nodeName } from '../domain/paths.ts';
import { namingGrant, RaisinError } from './errors.ts';
import { asJson, asObject, asText } from './parse-node.ts';
import { errorText } from './parse-tool.ts';
import type { CallOptions, Sql } from './sql.ts';

export const PLAN_HANDLER = '/lib/raisin/ai/plan-approval-handler';
export const STOP_HANDLER = '/lib/raisin/ai/request-conversation-stop';

export interface JobReceipt {
  executionId: string;
  jobId: string;
}

/** Queues a function. The receipt says nothing of how it went. */
export async function invoke(sql: Sql, handler: string, input: object, options?: CallOptions): Promise<JobReceipt> {
  const [row] = await sql
    .run('invoke', [handler, input, 'functions'], options)
    .catch(namingGrant(`"execute" on "${handler.slice(1)}" in the "functions" workspace`));
  const receipt = asObject(asJson(asObject(row).invoke));
  const executionId = asText(receipt.execution_id);
  if (!executionId) throw new RaisinError('refused', errorText(receipt.error) ?? 'The server gave no receipt.');
  return { executionId, jobId: asText(receipt.job_id) ?? '' };
}

/** Why a queued function failed. Undefined while it has not, and where the server will not say. */
export async function jobFailure(
  { http, credentials }: Sql,
  handler: string,
  executionId: string,
): Promise<string | undefined> {
  const route = `/api/functions/${http.endpoint.repository}/${nodeName(handler)}/executions/${encodeURIComponent(executionId)}`;
  const job = asObject(
    await http.json(route, v.unknown(), { token: await credentials.token() }).catch(() => undefined),
  );
  // A job that throws goes back to "scheduled"; a handler that declines "completes" with its own `success: false`.
  const run = asObject(job.result);
  const failed = [run, asObject(run.result)].find((outcome) => outcome.success === false);
  if (!failed && job.status !== 'failed' && job.status !== 'cancelled') return undefined;
  return errorText(failed?.error ?? failed?.message ?? job.error) ?? 'The server gave no reason.';
}
