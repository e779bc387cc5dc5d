import * as v from 'valibot';
import { type Agent, EXECUTION_MODES } from './agent.ts';

export const RECORDING_VERSION = 1;

const callSchema = v.strictObject({
  name: v.string(),
  /** In `update-task`, `task_id` is the task's number, since ids differ from run to run. */
  arguments: v.record(v.string(), v.unknown()),
  /** Absent for the planning tools, which really run in a replay. */
  outcome: v.optional(v.strictObject({ result: v.optional(v.unknown()), error: v.optional(v.string()) })),
});

const roundSchema = v.strictObject({
  thought: v.optional(v.string()),
  text: v.optional(v.string()),
  toolCalls: v.optional(v.array(callSchema)),
  error: v.optional(v.string()),
  finishReason: v.optional(v.string()),
});

const rounds = v.array(roundSchema);

export const recordingSchema = v.strictObject({
  format: v.literal('countersign-recording'),
  version: v.literal(RECORDING_VERSION),
  agent: v.strictObject({
    name: v.pipe(v.string(), v.regex(/^\w[\w.-]*$/, 'Expected a name of letters, digits, ".", "_" and "-"')),
    title: v.string(),
    mode: v.picklist(EXECUTION_MODES),
  }),
  /** What the operator did, each with the model rounds that followed. */
  steps: v.array(
    v.variant('type', [
      v.strictObject({ type: v.literal('message'), text: v.string(), rounds }),
      v.strictObject({ type: v.literal('approve'), rounds }),
      v.strictObject({ type: v.literal('reject'), feedback: v.optional(v.string()), rounds }),
    ]),
  ),
});

export type Recording = v.InferOutput<typeof recordingSchema>;
export type RecordedStep = Recording['steps'][number];
export type RecordedRound = v.InferOutput<typeof roundSchema>;
export type RecordedCall = v.InferOutput<typeof callSchema>;

/** Something that happened in a conversation, at a server timestamp. */
export type Moment = { at: string } & ({ step: RecordedStep } | { round: RecordedRound });

export function buildRecording({ name, title, mode = 'automatic' }: Agent, moments: Moment[]): Recording {
  const steps: RecordedStep[] = [];
  for (const moment of moments.toSorted((a, b) => Number(a.at > b.at) - Number(a.at < b.at))) {
    if ('step' in moment) steps.push({ ...moment.step, rounds: [] });
    // A manual approval starts no turn, so a round after it still answers the message before.
    else steps.findLast(({ type }) => mode !== 'manual' || type !== 'approve')?.rounds.push(moment.round);
  }
  return { format: 'countersign-recording', version: RECORDING_VERSION, agent: { name, title, mode }, steps };
}
