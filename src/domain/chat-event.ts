import type { Instant } from './time.ts';

interface EventMessage {
  role?: string;
  content: string;
  finishReason?: string;
}

export type ChatEventBody =
  | { type: 'text_chunk' | 'thought_chunk'; text: string }
  | { type: 'assistant_message' | 'message_delivered'; message: EventMessage }
  | { type: 'tool_call_started'; toolCallId: string; functionName: string; arguments: unknown; messagePath?: string }
  | {
      type: 'tool_call_completed';
      toolCallId: string;
      functionName?: string;
      result?: unknown;
      error?: string;
      durationMs?: number;
      wasRefused?: boolean;
    }
  | { type: 'waiting'; reason?: string }
  | { type: 'done'; content?: string; finishReason?: string; dispatchPhase?: string; recovered?: boolean }
  | { type: 'completed'; reason?: string }
  | { type: 'failed'; error: string }
  | { type: 'conversation_created'; conversationPath: string }
  | { type: 'message_saved'; messagePath: string; role?: string }
  | { type: 'log'; level: string; message: string; module?: string }
  /** An event of a newer server, or a malformed one. Only the inspector shows it. */
  | { type: 'unknown'; raw: string };

export type ChatEvent = ChatEventBody & { timestamp: string; at: Instant };

/** The server sends an empty `done(error)` after each plan proposal and each queued message. It ends nothing. */
function isCleanUp(event: Extract<ChatEvent, { type: 'done' }>): boolean {
  if (event.content) return false;
  return event.finishReason === 'error' || !!event.recovered || !(event.finishReason ?? event.dispatchPhase);
}

/** Why the turn ended, when this event ends it. */
export function turnEndReason(event: ChatEvent): string | undefined {
  switch (event.type) {
    case 'waiting':
      return event.reason ?? 'stop';
    case 'completed':
      return 'stop';
    case 'failed':
      return 'error';
    case 'done':
      if (isCleanUp(event) || (event.dispatchPhase ?? 'terminal') !== 'terminal') return undefined;
      return event.finishReason ?? 'stop';
    default:
      return undefined;
  }
}

/** Completions and `message_saved` do not count: they also follow the event that ends a turn. */
export function showsTurnRunning(event: ChatEvent): boolean {
  return event.type === 'text_chunk' || event.type === 'thought_chunk' || event.type === 'tool_call_started';
}
