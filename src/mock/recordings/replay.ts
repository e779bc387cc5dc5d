import type { RecordedStep, Recording } from '../../domain/recording.ts';
import type { Registry } from '../config/registry.ts';
import { feedbackIn, isApproval } from '../models/operator-messages.ts';
import type { Script } from '../models/types.ts';
import { PLANNING_TOOL_PATHS } from '../tools/planning.ts';

function isStep(step: RecordedStep, prompt: string): boolean {
  if (step.type === 'message') return prompt.trim() === step.text.trim();
  return step.type === 'approve' ? isApproval(prompt) : feedbackIn(prompt) !== undefined;
}

/** Finds its place from the history, so any number of conversations can replay at once. */
function replayScript({ agent, steps }: Recording): Script {
  // A manual approval starts no turn.
  const turns = steps.filter(({ type }) => agent.mode !== 'manual' || type !== 'approve');
  return ({ messages }) => {
    const prompts = messages.filter(({ role }) => role === 'user');
    const step = turns[prompts.length - 1];
    if (!step) return { error: 'The recording has ended.' };
    if (!isStep(step, prompts.at(-1)?.content ?? '')) {
      const expected = step.type === 'message' ? `the message "${step.text}"` : `the operator to ${step.type}`;
      return { error: `The recording expects ${expected} as step ${steps.indexOf(step) + 1}.` };
    }
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    const played = turn.filter(({ role }) => role === 'assistant').length;
    return step.rounds[played] ?? { error: `The recording has no more rounds in step ${steps.indexOf(step) + 1}.` };
  };
}

export function installReplay(registry: Registry, recording: Recording): void {
  const { agent, steps } = recording;
  const roundCount = steps.reduce((sum, { rounds }) => sum + rounds.length, 0);
  registry.setAgent({
    name: agent.name,
    title: agent.title,
    description: 'Replays a recording.',
    execution_mode: agent.mode,
    task_creation_enabled: true,
    tools: PLANNING_TOOL_PATHS,
    max_history_messages: 2 * (steps.length + roundCount) + 1,
    max_iterations: roundCount + 1,
    starter_prompts: steps[0]?.type === 'message' ? [steps[0].text] : [],
    script: replayScript(recording),
  });
}
