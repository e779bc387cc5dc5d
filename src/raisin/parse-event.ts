import type { ChatEvent, ChatEventBody } from '../domain/chat-event.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { asInstant, asJson, asNumber, asObject, asText, type Properties } from './parse-node.ts';
import { errorText, isRefusal, splitArguments } from './parse-tool.ts';

function parseBody(event: Properties): ChatEventBody | undefined {
  const { type, text, toolCallId } = event;
  switch (type) {
    case 'text_chunk':
    case 'thought_chunk':
      return typeof text === 'string' ? { type, text } : undefined;
    case 'assistant_message':
    case 'message_delivered': {
      const { role, content, finishReason } = asObject(event.message);
      if (typeof content !== 'string') return undefined;
      return { type, message: { role: asText(role), content, finishReason: asText(finishReason) } };
    }
    case 'tool_call_started':
      if (typeof toolCallId !== 'string') return undefined;
      return { type, toolCallId, functionName: asText(event.functionName) ?? '', ...splitArguments(event.arguments) };
    case 'tool_call_completed':
      if (typeof toolCallId !== 'string') return undefined;
      return {
        type,
        toolCallId,
        functionName: asText(event.functionName),
        result: event.result,
        error: errorText(event.error),
        durationMs: asNumber(event.durationMs),
        wasRefused: isRefusal(event.result),
      };
    case 'waiting':
    case 'completed':
      return { type, reason: asText(event.reason) };
    case 'done':
      return {
        type,
        content: asText(event.content),
        finishReason: asText(event.finishReason),
        dispatchPhase: asText(event.dispatchPhase),
        recovered: event.recovered === true,
      };
    case 'failed':
      return { type, error: errorText(event.error) ?? 'The turn failed.' };
    case 'conversation_created':
      return { type, conversationPath: asText(event.conversationPath) ?? '' };
    case 'message_saved':
      return { type, messagePath: asText(event.messagePath) ?? '', role: asText(event.role) };
    case 'log':
      return {
        type,
        level: asText(event.level) ?? 'info',
        message: asText(event.message) ?? '',
        module: asText(event.module),
      };
    default:
      return undefined;
  }
}

/** Fields that we do not use stay on the event, for `onEvent` callbacks and the inspector. */
export function parseEvent(raw: string, serverNow: () => Instant): ChatEvent {
  const event = asObject(asJson(raw));
  const at = asInstant(event.timestamp) ?? serverNow();
  const timestamp = asText(event.timestamp) ?? toTimestamp(at);
  const body = parseBody(event);
  return body ? Object.assign(event, body, { timestamp, at }) : { type: 'unknown', raw, timestamp, at };
}
