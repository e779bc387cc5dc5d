import { EMPTY_TURN, type LiveTurn, type StoredText, supersede } from './live-turn.ts';
import { mergeMessages } from './merge-messages.ts';
import { type ChatMessage, isAnswer, isStepPauseReason } from './message.ts';
import type { Instant } from './time.ts';
import { mergeToolCalls, type ToolCallInfo } from './tool-call.ts';

/** Text that only the agent's copy holds: what it said beside a tool call, or at the end of a step. */
export interface Remark {
  id: string;
  at: Instant;
  text: string;
  finishReason?: string;
}

export interface AgentActivity {
  toolCalls: ToolCallInfo[];
  remarks: Remark[];
}

/** The loaded part of one conversation. */
export interface Transcript {
  messages: readonly ChatMessage[];
  remarks: readonly Remark[];
  live: LiveTurn;
  /** Stored id to the preview it replaced, so that the row on screen stays the same row. */
  rowKeys: ReadonlyMap<string, string>;
}

export const EMPTY_TRANSCRIPT: Transcript = { messages: [], remarks: [], live: EMPTY_TURN, rowKeys: new Map() };

function replacePreviews(transcript: Transcript, texts: readonly (StoredText & { id: string })[]): Transcript {
  let { live, rowKeys } = transcript;
  for (const text of texts.toSorted((a, b) => a.at - b.at)) {
    const { turn, replacedId } = supersede(live, text);
    live = turn;
    if (replacedId && !rowKeys.has(text.id)) rowKeys = new Map(rowKeys).set(text.id, replacedId);
  }
  return { ...transcript, live, rowKeys };
}

export function withMessages(transcript: Transcript, incoming: readonly ChatMessage[]): Transcript {
  const messages = mergeMessages(transcript.messages, incoming);
  if (messages === transcript.messages) return transcript;
  const calls = incoming.flatMap((message) => (message.kind === 'tool' ? [message.call] : []));
  const live = { ...transcript.live, toolCalls: mergeToolCalls(transcript.live.toolCalls, calls) };
  const texts = incoming
    .filter((message) => isAnswer(message) || message.kind === 'thought')
    .map(({ id, kind, writtenAt, finishReason }) => ({
      id,
      kind: kind === 'thought' ? kind : ('text' as const),
      at: writtenAt,
      replacesInterim: isStepPauseReason(finishReason),
    }));
  return replacePreviews({ ...transcript, messages, live }, texts);
}

export function withActivity(transcript: Transcript, activity: AgentActivity): Transcript {
  const known = new Set(transcript.remarks.map((remark) => remark.id));
  const added = activity.remarks.filter((remark) => !known.has(remark.id));
  if (added.length === 0 && activity.toolCalls.length === 0) return transcript;
  const live = { ...transcript.live, toolCalls: mergeToolCalls(transcript.live.toolCalls, activity.toolCalls) };
  return replacePreviews(
    { ...transcript, live, remarks: [...transcript.remarks, ...added] },
    added.map(({ id, at }) => ({ id, at, kind: 'text', replacesInterim: true })),
  );
}

/** Forgets everything from before `from`; paging brings it back. */
export function trimTranscript(transcript: Transcript, from: Instant): Transcript {
  const messages = transcript.messages.filter((message) => message.storedAt >= from);
  const remarks = transcript.remarks.filter((remark) => remark.at >= from);
  const keptIds = new Set([...messages, ...remarks].map(({ id }) => id));
  const { live } = transcript;
  return {
    messages,
    remarks,
    rowKeys: new Map([...transcript.rowKeys].filter(([id]) => keptIds.has(id))),
    live: {
      ...live,
      previews: live.previews.filter((preview) => preview.at >= from),
      toolCalls: new Map([...live.toolCalls].filter(([, call]) => call.startedAt >= from)),
    },
  };
}
