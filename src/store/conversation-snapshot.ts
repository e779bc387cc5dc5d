import type { ConversationListItem } from '../domain/conversation.ts';
import type { ChatMessage, UnsentMessage } from '../domain/message.ts';
import { isOpenStatus, type PlanProjection } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { buildTimeline, type TimelineRow } from '../domain/timeline.ts';
import { type ToolCallInfo, type ToolCalls, toolOutcome } from '../domain/tool-call.ts';
import type { Transcript } from '../domain/transcript.ts';
import { canStillFinish } from '../domain/turn.ts';
import type { ConversationWork } from '../domain/work.ts';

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

export interface StructureInputs {
  transcript: Transcript;
  work: ConversationWork;
  outbox: readonly UnsentMessage[];
  loadedFrom: Instant;
}

/** Gives the same object again until an input other than the growing text changes. */
export function createStructureMemo(conversationPath: string): (inputs: StructureInputs) => Structure {
  let last: { keys: unknown[]; structure: Structure } | undefined;
  return ({ transcript, work, outbox, loadedFrom }) => {
    const { messages, remarks, live } = transcript;
    const keys = [messages, remarks, live.previews, live.toolCalls, live.open?.id, work, outbox, loadedFrom];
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

export function streamingTextOf({ live }: Transcript): string {
  const previews = live.open ? [...live.previews, live.open] : live.previews;
  return previews.findLast((preview) => preview.kind === 'text' && !preview.isInterim)?.text ?? '';
}
