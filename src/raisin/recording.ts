import * as v from 'valibot';
import { type Agent, EXECUTION_MODES, isPlanningTool } from '../domain/agent.ts';
import { nodeName, parentPath } from '../domain/paths.ts';
import {
  buildRecording,
  type Moment,
  type RecordedCall,
  type RecordedRound,
  type Recording,
} from '../domain/recording.ts';

const text = v.fallback(v.optional(v.string()), undefined);

const rowSchema = v.object({
  id: v.string(),
  path: v.string(),
  node_type: v.string(),
  created_at: v.string(),
  properties: v.object({
    role: text,
    message_type: text,
    content: text,
    body: v.fallback(v.optional(v.object({ content: text })), undefined),
    finish_reason: text,
    orchestration_mode: v.fallback(v.optional(v.picklist(EXECUTION_MODES)), undefined),
    orchestration_queue_state: text,
    plan_action: text,
    plan_path: text,
    approved_at: text,
    approval_status: text,
    rejection_feedback: text,
    function_name: text,
    arguments: v.fallback(v.record(v.string(), v.unknown()), {}),
    result: v.optional(v.unknown()),
    error: text,
  }),
});

type Row = v.InferOutput<typeof rowSchema>;

/** The rows of the agent's copy of one conversation. */
class Transcript {
  readonly #children: Map<string, Row[]>;
  readonly #taskNumbers = new Map<unknown, number>();
  readonly rows: Row[];

  constructor(rows: Row[]) {
    this.rows = rows;
    this.#children = Map.groupBy(rows, ({ path }) => parentPath(path));
    for (const row of rows) {
      if (row.node_type === 'raisin:AITask')
        this.#taskNumbers.set(row.id, Number(nodeName(row.path).replace('task-', '')));
    }
  }

  childrenOf({ path }: Row, nodeType: RegExp): Row[] {
    return this.#children.get(path)?.filter((row) => nodeType.test(row.node_type)) ?? [];
  }

  call(row: Row): RecordedCall {
    const { __raisin_context: _, ...args } = row.properties.arguments;
    const name = row.properties.function_name ?? 'unknown';
    if (isPlanningTool(name)) {
      const number = this.#taskNumbers.get(args.task_id);
      return { name: name.replaceAll('_', '-'), arguments: number ? { ...args, task_id: number } : args };
    }
    const outcome = this.childrenOf(row, /Result$/)[0]?.properties ?? {
      error: 'The call had not finished when it was recorded.',
    };
    return {
      name,
      arguments: args,
      outcome: outcome.error ? { error: outcome.error } : { result: 'result' in outcome ? outcome.result : null },
    };
  }

  round(row: Row): RecordedRound {
    const { finish_reason: reason = 'stop' } = row.properties;
    if (reason === 'error') return { error: textOf(row).replace(/^Error: /, '') };
    const toolCalls = this.childrenOf(row, /AIToolCall$/).map((call) => this.call(call));
    const thought = this.childrenOf(row, /AIThought$/)
      .map(textOf)
      .join('\n');
    // A replay works out the pauses again by itself.
    const isTelling = !/^(stop|tool_calls|awaiting_)/.test(reason);
    return {
      ...(thought && { thought }),
      ...(textOf(row) && { text: textOf(row) }),
      ...(toolCalls.length > 0 && { toolCalls }),
      ...(isTelling && { finishReason: reason }),
    };
  }
}

const textOf = ({ properties }: Row): string => properties.body?.content ?? properties.content ?? '';

function momentsOf(transcript: Transcript, row: Row, isManual: boolean): Moment[] {
  const { created_at: at, properties } = row;
  if (row.node_type !== 'raisin:Message' || (properties.message_type ?? 'chat') !== 'chat') return [];
  // RaisinDB keeps two kinds twice: a sent answer, whose copy has no finish reason, and a message that had to wait for its turn.
  if (properties.role === 'assistant' ? !properties.finish_reason : properties.orchestration_queue_state) return [];
  if (properties.role === 'assistant') {
    const round = { at, round: transcript.round(row) };
    // A manual approval leaves no message, only a time on the plan or on the message that proposed it.
    const approvedAt =
      properties.approval_status === 'approved'
        ? properties.approved_at
        : transcript.childrenOf(row, /AIPlan$/)[0]?.properties.approved_at;
    return isManual && approvedAt ? [round, { at: approvedAt, step: { type: 'approve', rounds: [] } }] : [round];
  }
  if (properties.plan_action === 'approve') return [{ at, step: { type: 'approve', rounds: [] } }];
  if (properties.plan_action !== 'reject') return [{ at, step: { type: 'message', text: textOf(row), rounds: [] } }];
  const feedback = transcript.rows.find(({ path }) => path === properties.plan_path)?.properties.rejection_feedback;
  return [{ at, step: { type: 'reject', ...(feedback && { feedback }), rounds: [] } }];
}

/** Turns the rows of `statements.transcript` into a recording. */
export function toRecording(agent: Agent, rows: unknown[]): Recording {
  const transcript = new Transcript(
    rows.flatMap((row) => {
      const parsed = v.safeParse(rowSchema, row);
      return parsed.success ? [parsed.output] : [];
    }),
  );
  const mode =
    transcript.rows.find((row) => row.properties.orchestration_mode)?.properties.orchestration_mode ?? agent.mode;
  return buildRecording(
    { ...agent, mode },
    transcript.rows.flatMap((row) => momentsOf(transcript, row, mode === 'manual')),
  );
}
