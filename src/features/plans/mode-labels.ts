import type { Agent, ExecutionMode } from '../../domain/agent.ts';

export const MODE_LABELS: Record<ExecutionMode, string> = {
  automatic: 'Automatic',
  approve_then_auto: 'Approve, then automatic',
  step_by_step: 'Step by step',
  manual: 'Manual',
};

/** An agent that cannot plan has the default mode, which then means nothing. */
export function agentModeLabel({ mode, properties }: Agent): string | undefined {
  return mode === 'automatic' && properties.task_creation_enabled !== true ? undefined : mode && MODE_LABELS[mode];
}
