import type { ConversationListItem } from '../domain/conversation.ts';
import { type ChatMessage, isOnItsWay, type UnsentMessage } from '../domain/message.ts';
import { isOpenStatus, type PlanProjection } from '../domain/plan.ts';
import { buildTimeline, type TimelineRow } from '../domain/timeline.ts';
import { type ToolCallInfo, type ToolCalls, toolOutcome } from '../domain/tool-call.ts';
import type { Transcript } from '../domain/transcript.ts';
import { canStillFinish, isRunning } from '../domain/turn.ts';
import type { ConversationWork } from '../domain/work.ts';
import type { History } from './history.ts';
import type { TurnFollower } from './turn-follower.ts';

export interface ConversationStoreSnapshot extends Structure {
  /** Null until the conversation exists. */
  conversation: ConversationListItem | null;
  conversationPath: string | null;
  messages: readonly ChatMessage[];
  isStreaming: boolean;
  isWaiting: boolean;
  /** The answer so far, until its stored copy is in `messages`. */
  streamingText: string;
  error: string | null;
  isLoading: boolean;

  /** The text of the timeline row that is growing. */
  liveText: string;
  work: ConversationWork;
  /** Every loaded call, planning tools included. */
  toolCalls: ToolCalls;
  hasOlder: boolean;
  isMissing: boolean;
  loadError: string | null;
  /** An error that only the stream reported, with no stored message to show it. */
  streamError: string | null;
  /** A turn is running by the record, but this is why it does not count as streaming. */
  unwatched?: 'quiet' | 'stopped';
  isStreamLost: boolean;
}

/** The parts of a snapshot that a text chunk cannot change. */
interface Structure {
  timeline: readonly TimelineRow[];
  plans: readonly PlanProjection[];
  activeToolCalls: readonly ToolCallInfo[];
  unsent: readonly UnsentMessage[];
}

interface StructureInputs {
  transcript: Transcript;
  work: ConversationWork;
  outbox: readonly UnsentMessage[];
}

/** Gives the same object again until an input other than the growing text changes. */
function createStructureMemo(conversationPath: string): (inputs: StructureInputs) => Structure {
  let last: { keys: unknown[]; structure: Structure } | undefined;
  return ({ transcript, work, outbox }) => {
    const { messages, remarks, live } = transcript;
    const keys = [messages, remarks, live.previews, live.toolCalls, live.open?.id, work, outbox];
    if (last?.keys.every((key, index) => key === keys[index])) return last.structure;
    const unsent = outbox.filter((entry) => entry.conversationPath === conversationPath);
    const loadedIds = new Set(work.plans.length > 0 ? messages.map(({ id }) => id) : []);
    const structure = {
      unsent,
      timeline: buildTimeline(transcript, work, unsent),
      // A closed plan from before the loaded page lacks its task updates.
      plans: work.plans.filter((plan) => isOpenStatus(plan.status) || loadedIds.has(plan.key)),
      activeToolCalls: [...live.toolCalls.values()].filter(
        (call) => toolOutcome(call, canStillFinish(call, work.turn)) === 'running',
      ),
    };
    last = { keys, structure };
    return structure;
  };
}

function streamingTextOf({ live }: Transcript): string {
  const previews = live.open ? [...live.previews, live.open] : live.previews;
  return previews.findLast((preview) => preview.kind === 'text' && !preview.isInterim)?.text ?? '';
}

interface SnapshotInputs extends Omit<StructureInputs, 'transcript'> {
  history: History;
  turn: TurnFollower;
  /** Its data is undefined until read, and null when there is no such conversation. */
  node: { data: ConversationListItem | null | undefined; error: Error | null };
  isAgentChat: boolean;
  isLoading: boolean;
  loadError: string | undefined;
}

/** `shouldExist` is false for a conversation that its first message will create. */
export function createSnapshotBuilder(
  path: string,
  shouldExist: boolean,
): (inputs: SnapshotInputs) => ConversationStoreSnapshot {
  const structureOf = createStructureMemo(path);
  return ({ history, turn, node, work, outbox, isAgentChat, isLoading, ...inputs }) => {
    const { transcript } = history;
    const { timeline, plans, activeToolCalls, unsent } = structureOf({ transcript, work, outbox });
    const isTurnRunning = isAgentChat && isRunning(work.turn);
    const unwatched = isTurnRunning ? turn.unwatched : undefined;
    const isStreaming = isTurnRunning ? !unwatched : isAgentChat && unsent.some(isOnItsWay);
    const loadError = inputs.loadError ?? (node.data === undefined ? node.error?.message : undefined) ?? null;
    const streamError = work.failure ? null : (turn.error?.text ?? null);
    return {
      conversation: node.data ?? null,
      conversationPath: node.data || shouldExist ? path : null,
      messages: transcript.messages,
      isStreaming,
      isWaiting: isAgentChat && !isStreaming && work.turn.endedAt > work.turn.activeAt,
      streamingText: unwatched === 'stopped' ? '' : streamingTextOf(transcript),
      error: loadError ?? streamError ?? work.failure?.text ?? unsent.find((entry) => entry.problem)?.problem ?? null,
      isLoading,
      plans,
      activeToolCalls,
      timeline,
      unsent,
      liveText: transcript.live.open?.text ?? '',
      work,
      toolCalls: transcript.live.toolCalls,
      hasOlder: history.olderCursor !== undefined,
      isMissing: shouldExist && node.data === null && timeline.length === 0,
      loadError,
      streamError,
      unwatched,
      isStreamLost: isTurnRunning && isStreaming && turn.isStreamLost,
    };
  };
}
