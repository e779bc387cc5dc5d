import type { PlanTask } from './plan.ts';
import type { Instant } from './time.ts';

export type PlanAction = 'approve' | 'reject';

/** What the operator decided. The server keeps neither the decider nor the feedback in their copy of the chat. */
export interface DecisionIntent {
  kind: 'decision';
  conversationPath: string;
  cardId: string;
  /** Above 1 when it supersedes a decision that failed. */
  attempt: number;
  action: PlanAction;
  actionId: string;
  feedback?: string;
  /** "Reject and close": the revision that follows is dismissed. */
  closes?: boolean;
  decidedBy: string;
  agentName?: string;
  planPath: string;
  seen: { title: string; description: string; tasks: PlanTask[] };
}

export type NoteBody =
  | DecisionIntent
  | { kind: 'failure'; conversationPath: string; cardId: string; attempt: number; reason: string }
  | { kind: 'dismissal'; conversationPath: string; itemId: string; sequence: number; isDismissed: boolean };

/** Notes are only ever added, so two tabs' views of them merge without conflict. */
export type Note = NoteBody & { storedAt: Instant };
export type DecisionNote = Extract<Note, { kind: 'decision' }>;
export type DismissalNote = Extract<Note, { kind: 'dismissal' }>;

/** The name comes from what the note is about, so of two tabs that write it, the server accepts one. */
export function noteName(note: NoteBody): string {
  if (note.kind === 'dismissal') return `dismissal-${note.itemId}-${note.sequence}`;
  return `${note.kind}-${note.cardId}${note.attempt > 1 ? `-${note.attempt}` : ''}`;
}

export function latestDecision(notes: readonly Note[], cardId: string): DecisionNote | undefined {
  return notes
    .filter((note): note is DecisionNote => note.kind === 'decision' && note.cardId === cardId)
    .sort((a, b) => a.attempt - b.attempt)
    .at(-1);
}

export function failureReason(notes: readonly Note[], decision: DecisionNote): string | undefined {
  for (const note of notes) {
    if (note.kind === 'failure' && note.cardId === decision.cardId && note.attempt === decision.attempt) {
      return note.reason;
    }
  }
  return undefined;
}

export function latestDismissal(notes: readonly Note[], itemId: string): DismissalNote | undefined {
  return notes
    .filter((note): note is DismissalNote => note.kind === 'dismissal' && note.itemId === itemId)
    .sort((a, b) => a.sequence - b.sequence)
    .at(-1);
}
