import { nodeName, parentPath } from '../domain/paths.ts';
import type { PlanDetails } from '../domain/plan.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import type { ToolCallInfo } from '../domain/tool-call.ts';
import type { AgentActivity } from '../domain/transcript.ts';
import type { TurnSignal } from '../domain/turn.ts';
import { type Cursors, END_OF_TIME, encodeCursors, scopeOf } from './cursors.ts';
import { ignoring } from './errors.ts';
import { messageText, parseTask } from './parse-message.ts';
import { asNumber, asText, parseNodes, type StoredNode } from './parse-node.ts';
import { errorText, isRefusal, splitArguments } from './parse-tool.ts';
import type { Sql } from './sql.ts';
import type { StatementName } from './statements.ts';

export interface ActivityRead extends AgentActivity {
  /** Of every row read, results included. */
  storedTimes: Instant[];
}

function toToolCall(call: StoredNode, outcome: StoredNode | undefined): ToolCallInfo {
  const { tool_call_id, function_name, arguments: raw, status } = call.properties;
  const error = errorText(outcome?.properties.error);
  const result = outcome?.properties.result;
  const hasFailed = error !== undefined || (!outcome && status === 'failed');
  return {
    id: asText(tool_call_id) ?? call.id,
    functionName: asText(function_name) ?? nodeName(call.path),
    arguments: splitArguments(raw).arguments,
    status: hasFailed ? 'failed' : outcome ? 'completed' : 'running',
    startedAt: call.createdAt,
    messagePath: parentPath(call.path),
    result,
    error,
    durationMs: asNumber(outcome?.properties.duration_ms),
    wasRefused: isRefusal(result),
  };
}

function toSignal({ createdAt: at, properties }: StoredNode): TurnSignal {
  const finishReason = asText(properties.finish_reason);
  const phase = properties.dispatch_phase ?? (finishReason && finishReason !== 'tool_calls' ? 'terminal' : 'pending');
  return phase === 'terminal' ? { at, endReason: finishReason ?? 'stop' } : { at };
}

/** The agent's copy of conversations, in the `ai` workspace. Newer servers hide it, and then every read is empty. */
export class AgentSide {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async #read(name: StatementName, params: unknown[], method: 'peek' | 'run' = 'peek'): Promise<StoredNode[]> {
    return parseNodes((await this.#sql[method](name, params).catch(ignoring('denied', 'not-found'))) ?? []);
  }

  /** A result is listed with its call, so start no later than the oldest call that is still running. */
  async activity(agentConversation: string, after: Instant, before?: Instant): Promise<ActivityRead> {
    const until = before === undefined ? END_OF_TIME : toTimestamp(before);
    const nodes = await this.#read('activity', [agentConversation, toTimestamp(after), until]);
    const results = nodes.filter((node) => node.nodeType?.endsWith('Result'));
    const resultsByCall = new Map(results.map((node) => [parentPath(node.path), node]));
    return {
      storedTimes: nodes.map(({ createdAt }) => createdAt),
      toolCalls: nodes
        .filter((node) => node.nodeType === 'raisin:AIToolCall')
        .map((node) => toToolCall(node, resultsByCall.get(node.path))),
      remarks: nodes
        .filter((node) => node.nodeType === 'raisin:Message')
        .map(({ id, createdAt, properties }) => ({
          id,
          at: createdAt,
          text: messageText(properties) ?? '',
          finishReason: asText(properties.finish_reason),
        })),
    };
  }

  async activeToolCalls(agentConversation: string): Promise<{ id: string; name: string; status: string }[]> {
    return (await this.#read('activeToolCalls', [agentConversation])).map((node) => {
      const { id, functionName } = toToolCall(node, undefined);
      return { id, name: functionName, status: asText(node.properties.status) ?? 'running' };
    });
  }

  async latestSignal(agentConversation: string): Promise<TurnSignal | undefined> {
    const [reply] = await this.#read('latestAgentReply', [agentConversation]);
    return reply && toSignal(reply);
  }

  /**
   * RaisinDB 0.1.16 never marks a round that called tools as finished, and queues all later messages behind it.
   * The sign is an unfinished round in a conversation whose latest reply has ended its turn.
   */
  async isStalled(agentConversation: string): Promise<boolean> {
    const unfinished = await this.#sql
      .peek('unfinishedAgentReply', [agentConversation])
      .catch(ignoring('denied', 'not-found'));
    return !!unfinished?.length && (await this.latestSignal(agentConversation))?.endReason !== undefined;
  }

  /** Turn health for many conversations at once. Cursors are keyed by the agent's conversation path. */
  async signalsSince(cursors: Cursors): Promise<(TurnSignal & { agentConversation: string })[]> {
    if (cursors.size === 0) return [];
    const replies = await this.#read('agentRepliesSince', [scopeOf(cursors, '/agents'), encodeCursors(cursors)]);
    return replies.map((reply) => ({ ...toSignal(reply), agentConversation: parentPath(reply.path) }));
  }

  /** Undefined when the plan is not readable. */
  async plan(planPath: string): Promise<Omit<PlanDetails, 'earlyTools'> | undefined> {
    const nodes = await this.#read('planNodes', [parentPath(planPath)], 'run');
    const plan = nodes.find((node) => node.path === planPath);
    if (!plan) return undefined;
    const tasks = nodes
      .filter((node) => parentPath(node.path) === planPath)
      .sort((a, b) => a.createdAt - b.createdAt)
      .map((node) => parseTask(node.properties, node.id));
    return { reasoning: asText(plan.properties.reasoning) || undefined, tasks };
  }

  /** The tokens of each model call. */
  async tokenUse(agentConversation: string): Promise<number[]> {
    const records = await this.#read('costs', [agentConversation]);
    return records.map(({ properties }) => asNumber(properties.total_tokens) ?? 0);
  }

  transcript(agentConversation: string): Promise<unknown[]> {
    return this.#sql.run('transcript', [agentConversation]);
  }
}
