import type { ExecutionMode } from '../../domain/agent.ts';

/** How a decision reaches the model, and how a scripted model reads one, from the mock or from RaisinDB. */

export function approvalMessage(title: string, mode: ExecutionMode): string {
  const instruction = mode === 'step_by_step' ? 'Run its first task, then stop.' : 'Run its tasks in order.';
  return `The plan "${title}" has been approved. ${instruction}`;
}

export function rejectionMessage(feedback: string | undefined): string {
  return `The operator rejected this plan and wants a revision.${feedback ? ` Feedback:\n${feedback}` : ''}`;
}

export const isApproval = (text: string): boolean =>
  text.startsWith('The plan "') && text.includes('" has been approved.');

/** The feedback, which may be empty, or undefined when the text is no rejection. */
export function feedbackIn(text: string): string | undefined {
  const match =
    /^The operator rejected this plan and wants a revision\.(?: Feedback:\n(.*))?$/s.exec(text) ??
    /^I'd like to reject this plan\. (?:(.*)\n\nPlease revise|Please create)/s.exec(text);
  return match ? (match[1] ?? '') : undefined;
}

export const isContinue = (text: string): boolean =>
  /^(continue|go on|go ahead|next|proceed|ok|okay|yes)[.!]?$/i.test(text.trim());
