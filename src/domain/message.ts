import type { PlanCard, TaskUpdate } from './plan.ts';
import type { Instant } from './time.ts';
import type { ToolCallInfo } from './tool-call.ts';

interface StoredFields {
  id: string;
  path: string;
  conversationPath: string;
  role: 'user' | 'assistant' | 'system' | 'tool';
  content: string;
  timestamp: string;
  /** When the sender wrote it. Deliveries overtake each other, so this is the order on screen. */
  writtenAt: Instant;
  /** When it was delivered, which is the order of paging. */
  storedAt: Instant;
  /** `storedAt` with all the server's digits. */
  cursor: string;
  /** When it was last edited in place. RaisinDB 0.1 never advances this. */
  revisedAt: Instant;
  messageType?: string;
  senderId?: string;
  recipientId?: string;
  senderDisplayName?: string;
  clientId?: string;
  finishReason?: string;
  status?: string;
  readAt?: string;
  data?: Record<string, unknown>;
}

export type MessageBody =
  | { kind: 'text' | 'thought' }
  | { kind: 'plan'; card: PlanCard }
  | { kind: 'task-update'; update: TaskUpdate }
  | { kind: 'tool'; call: ToolCallInfo }
  | { kind: 'unreadable'; problem: string };

export type ChatMessage = StoredFields & MessageBody;
export type CardMessage = Extract<ChatMessage, { kind: 'plan' }>;

/** A message of ours that has not come back from the server yet. */
export interface UnsentMessage {
  clientId: string;
  conversationPath: string;
  content: string;
  /** `waiting` stays in the browser until the running turn ends. `accepted` is on the server, and not yet delivered. */
  state: 'waiting' | 'sending' | 'accepted' | 'failed';
  problem?: string;
  /** The latest thing on screen when it was sent. Its answer can begin before it is delivered, and belongs below it. */
  after: Instant;
}

export const isOnItsWay = ({ state, problem }: UnsentMessage): boolean => state !== 'waiting' && problem === undefined;
export const isAnswer = (message: ChatMessage): boolean => message.kind === 'text' && message.role === 'assistant';
export const isUserText = (message: ChatMessage): boolean => message.kind === 'text' && message.role === 'user';
export const isCard = (message: ChatMessage): message is CardMessage => message.kind === 'plan';

/** It cannot be offered for approval, but it must not be missing from the queue. */
export const isUnreadablePlan = ({ kind, messageType }: ChatMessage): boolean =>
  kind === 'unreadable' && messageType === 'ai_plan';

export function isFailureReason(finishReason: string | undefined): boolean {
  return finishReason === 'error' || finishReason === 'budget_exceeded';
}

export function isStepPauseReason(reason: string | undefined): boolean {
  return reason === 'awaiting_step_continue' || reason === 'step_by_step';
}

export function byWritingTime(a: ChatMessage, b: ChatMessage): number {
  return a.writtenAt - b.writtenAt || a.storedAt - b.storedAt;
}
