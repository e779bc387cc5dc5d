import { type ChatEvent, turnEndReason } from './chat-event.ts';
import { isStepPauseReason } from './message.ts';
import type { Instant } from './time.ts';
import { latestCallWithId, mergeToolCalls, type ToolCallInfo, type ToolCalls } from './tool-call.ts';

const PROGRESS_MODULE = 'tool-progress:';

/** Text from the stream, shown until its stored copy arrives. */
export interface Preview {
  id: string;
  kind: 'text' | 'thought';
  at: Instant;
  text: string;
  /** The stream was joined after the turn had begun, so the text may lack its start. */
  isPartial: boolean;
  /** Written beside a tool call or before a step pause. The server never delivers such text to the user. */
  isInterim?: boolean;
  finishReason?: string;
}

export interface LiveTurn {
  /** The preview that chunks are being added to. It is apart from the rest, so that a chunk copies no list. */
  open?: Preview;
  previews: readonly Preview[];
  toolCalls: ToolCalls;
  /** Chunks up to these times are in stored messages already. */
  storedUpTo: Record<Preview['kind'], Instant>;
  hasGap: boolean;
}

/** Stored text that takes the place of previews. */
export interface StoredText {
  kind: Preview['kind'];
  at: Instant;
  replacesInterim: boolean;
}

export const EMPTY_TURN: LiveTurn = {
  previews: [],
  toolCalls: new Map(),
  storedUpTo: { text: 0, thought: 0 },
  hasGap: false,
};

export function closePreview(turn: LiveTurn): LiveTurn {
  return turn.open ? { ...turn, open: undefined, previews: [...turn.previews, turn.open] } : turn;
}

/** Events were missed, so the next chunk must not be joined to the last. */
export function markGap(turn: LiveTurn): LiveTurn {
  return { ...closePreview(turn), hasGap: true };
}

function addChunk(turn: LiveTurn, kind: Preview['kind'], text: string, at: Instant): LiveTurn {
  if (at <= turn.storedUpTo[kind]) return turn;
  if (turn.open?.kind === kind) return { ...turn, open: { ...turn.open, text: turn.open.text + text } };
  const id = `${kind}-${at}-${turn.previews.length}`;
  return { ...closePreview(turn), hasGap: false, open: { id, kind, at, text, isPartial: turn.hasGap } };
}

const isDraft = (preview: Preview): boolean => preview.kind === 'text' && !preview.isInterim && !preview.finishReason;

function endRound(turn: LiveTurn, at: Instant, finishReason?: string): LiveTurn {
  const previews = closePreview(turn).previews.map((preview) =>
    isDraft(preview) && preview.at <= at ? { ...preview, isInterim: true, finishReason } : preview,
  );
  return { ...turn, open: undefined, hasGap: false, previews };
}

/** The event's own text wins over the chunks, which a provider's retry can pad. */
function endAnswer(turn: LiveTurn, text: string | undefined, finishReason: string, awaitedSince?: Instant): LiveTurn {
  const closed = { ...closePreview(turn), hasGap: false };
  const draft = closed.previews.findLast(isDraft);
  const at = draft?.at ?? awaitedSince;
  if (!text || at === undefined || at <= turn.storedUpTo.text) return closed;
  const answer: Preview = { id: draft?.id ?? `answer-${at}`, kind: 'text', at, text, isPartial: false, finishReason };
  return {
    ...closed,
    previews: [...closed.previews.filter((other) => !isDraft(other) && other.id !== answer.id), answer],
  };
}

function withCall(turn: LiveTurn, call: ToolCallInfo): LiveTurn {
  return { ...turn, toolCalls: mergeToolCalls(turn.toolCalls, [call]) };
}

function completeCall(turn: LiveTurn, event: Extract<ChatEvent, { type: 'tool_call_completed' }>): LiveTurn {
  const started = latestCallWithId(turn.toolCalls, event.toolCallId, event.at);
  return withCall(turn, {
    id: event.toolCallId,
    messagePath: started?.messagePath,
    functionName: event.functionName ?? '',
    arguments: undefined,
    status: event.error === undefined ? 'completed' : 'failed',
    startedAt: event.at,
    result: event.result,
    error: event.error,
    wasRefused: event.wasRefused,
    durationMs: event.durationMs ?? started?.durationMs ?? (started && (event.at - started.startedAt) / 1000),
  });
}

/** `awaitedSince` is when the running turn last showed life; leave it out when its answer is already stored. */
export function reduceEvent(turn: LiveTurn, event: ChatEvent, awaitedSince?: Instant): LiveTurn {
  switch (event.type) {
    case 'text_chunk':
      return addChunk(turn, 'text', event.text, event.at);
    case 'thought_chunk':
      return addChunk(turn, 'thought', event.text, event.at);
    case 'tool_call_started': {
      const { toolCallId: id, functionName, messagePath, at } = event;
      const call = { id, functionName, messagePath, arguments: event.arguments, startedAt: at };
      return withCall(endRound(turn, at), { ...call, status: 'running' });
    }
    case 'tool_call_completed':
      return completeCall(turn, event);
    case 'log': {
      if (!event.module?.startsWith(PROGRESS_MODULE)) return turn;
      const call = latestCallWithId(turn.toolCalls, event.module.slice(PROGRESS_MODULE.length), event.at);
      return call?.status === 'running' ? withCall(turn, { ...call, progress: event.message }) : turn;
    }
    case 'assistant_message':
      return endAnswer(turn, event.message.content, event.message.finishReason ?? 'stop', awaitedSince);
    case 'message_saved':
      return closePreview(turn);
    default: {
      const reason = turnEndReason(event);
      if (reason === undefined) return turn;
      const text = event.type === 'done' ? event.content : undefined;
      return isStepPauseReason(reason) && !text
        ? endRound(turn, event.at, reason)
        : endAnswer(turn, text, reason, awaitedSince);
    }
  }
}

/** Drops the previews that a stored text covers, and names the last of them so that its row can be reused. */
export function supersede(turn: LiveTurn, stored: StoredText): { turn: LiveTurn; replacedId?: string } {
  const isCovered = (preview: Preview): boolean =>
    preview.kind === stored.kind && preview.at <= stored.at && (stored.replacesInterim || !preview.isInterim);
  const open = turn.open && isCovered(turn.open) ? undefined : turn.open;
  const replaced = open === turn.open ? turn.previews.findLast(isCovered) : turn.open;
  if (!replaced && stored.at <= turn.storedUpTo[stored.kind]) return { turn };
  const storedUpTo = { ...turn.storedUpTo, [stored.kind]: Math.max(turn.storedUpTo[stored.kind], stored.at) };
  const previews = replaced ? turn.previews.filter((preview) => !isCovered(preview)) : turn.previews;
  return { turn: { ...turn, open, previews, storedUpTo }, replacedId: replaced?.id };
}
