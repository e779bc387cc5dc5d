import type { Chat } from './chat.ts';
import { Plan } from './plan.ts';
import { closeCall } from './tool-calls.ts';

/** Ends a turn with words of the backend's own. */
export function endWith(chat: Chat, text: string, finishReason: string): void {
  chat.addReply(text, finishReason);
  chat.answer(text, finishReason);
}

/** Ends a turn that could not finish, and leaves nothing looking as if it still ran. */
export function endEarly(chat: Chat, text: string, finishReason: 'stopped' | 'error' | 'budget_exceeded'): void {
  for (const call of chat.nodes.taggedIn(chat.path, 'active-call')) {
    const error = 'The turn ended before this call did. It may or may not have taken effect.';
    chat.emit('tool_call_completed', closeCall(chat, call, { error }));
  }
  const plan = Plan.latest(chat);
  if (plan?.status === 'in_progress') plan.releaseRunningTasks();
  endWith(chat, text, finishReason);
}

/** As on the server, the stream is told and nothing is delivered. */
export function endAtRoundLimit(chat: Chat, limit: number): void {
  const text = `The agent was stopped after ${limit} rounds of tool calls without an answer. Send a message to let it go on.`;
  chat.addReply(text, 'max_continuation_depth');
  chat.done(text, 'max_continuation_depth');
}
