import { expect } from '@playwright/test';
import type { ExecutionMode } from '../domain/agent.ts';
import { CONTINUE_TEXT } from '../domain/step-message.ts';
import { loadRecording, type MockServer, type RecordedStep, type Recording } from '../mock/index.ts';
import type { ConsolePage } from './console-page.ts';
import { type ChatResult, settle } from './turns.ts';

export interface ReplayOptions {
  /** Runs before each step, while the conversation waits for it. */
  beforeStep?(step: RecordedStep, index: number): Promise<void> | void;
}

/** A message that a button sent is sent by that button again. */
async function say(app: ConsolePage, mode: ExecutionMode, planStatus: string | undefined, text: string): Promise<void> {
  const isPaused = mode === 'step_by_step' && planStatus === 'in_progress';
  const taskNumber = mode === 'manual' && Number(/^Run task (\d+): /.exec(text)?.[1]);
  if (isPaused && text === CONTINUE_TEXT) return app.continue();
  if (taskNumber)
    return app.tasks
      .nth(taskNumber - 1)
      .getByTestId('plan-run-task')
      .click();
  if (planStatus === 'pending_approval') await app.expectPlan(planStatus);
  await app.send(text);
  if (isPaused || planStatus === 'pending_approval') await app.confirmSend();
}

/** Does what the recorded operator did, through the page, while the mock plays the recorded model and tools. */
export async function replay(
  app: ConsolePage,
  mock: MockServer,
  source: Recording | string,
  { beforeStep }: ReplayOptions = {},
): Promise<ChatResult> {
  const recording = typeof source === 'string' ? await loadRecording(source) : source;
  mock.replay(recording);
  // The page has read the list of agents already.
  await app.goto(`/new/${recording.agent.name}`);
  await app.page.reload();

  let result: ChatResult | undefined;
  let sentCount = 0;
  let decisionCount = 0;
  for (const [index, step] of recording.steps.entries()) {
    await beforeStep?.(step, index);
    if (step.type === 'message') {
      await say(app, recording.agent.mode, result?.plans.at(-1)?.status, step.text);
      sentCount++;
    } else {
      await (step.type === 'approve' ? app.approve() : app.reject(step.feedback));
      const id = await app.conversationId();
      await expect
        .poll(() => mock.inspect.planActions(id), `step ${index + 1} is applied`)
        .toHaveLength(++decisionCount);
    }
    result = await settle(app, mock, sentCount);
    if (!step.rounds.some(({ error }) => error)) {
      expect(result.error, `step ${index + 1} goes as recorded`).toBeUndefined();
    }
  }
  if (!result) throw new Error('The recording has no steps.');
  return result;
}
