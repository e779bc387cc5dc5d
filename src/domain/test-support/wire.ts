import { parseEvent } from '../../raisin/parse-event.ts';
import { parseMessages } from '../../raisin/parse-message.ts';
import { mergeMessages } from '../merge-messages.ts';
import { toInstant, toTimestamp } from '../time.ts';
import { NO_TURN, withSignal } from '../turn.ts';
import { projectWork } from '../work.ts';

export const HOME = '/users/internal/operator';
export const CHAT = `${HOME}/inbox/chats/chat-1`;
export const planPath = (name = 'p') => `/agents/buyer/inbox/chats/chat-1/reply-${name}/plan`;

const START = toInstant('2027-01-01T00:00:00Z');

/** Tests tell time in seconds from an arbitrary start. */
export const at = (seconds: number) => START + Math.round(seconds * 1e6);
export const stamp = (seconds: number) => toTimestamp(at(seconds));

/** A row of the user's conversation, as the server sends it. */
export function row(id: string, seconds: number, properties: object, columns = {}) {
  const base = { role: 'assistant', sender_id: 'agent:buyer', message_type: 'chat', created_at: stamp(seconds) };
  const times = { created_at: stamp(seconds), updated_at: stamp(seconds) };
  return { id, path: `${CHAT}/msg-${id}`, properties: { ...base, ...properties }, ...times, ...columns };
}

export const said = (seconds: number, content = 'Hello', clientId = `client-${seconds}`) =>
  row(`user-${seconds}`, seconds, {
    role: 'user',
    sender_id: 'me',
    recipient_id: 'agent:buyer',
    client_id: clientId,
    body: { content },
  });

export const answer = (seconds: number, content = 'Done', finish_reason = 'stop') =>
  row(`answer-${seconds}`, seconds, { body: { content }, data: { finish_reason } });

export function card(
  seconds: number,
  status: string,
  { name = 'p', tasks = ['pending', 'pending'], editedAt = seconds, ...data } = {},
) {
  const list = tasks.map((taskStatus, index) => ({
    task_id: `t${index + 1}`,
    title: `Task ${index + 1}`,
    status: taskStatus,
  }));
  const fields = {
    plan_path: planPath(name),
    plan_id: 'plan-1',
    title: 'Restock',
    status,
    requires_approval: true,
    tasks: list,
  };
  return row(name, seconds, { message_type: 'ai_plan', data: { ...fields, ...data } }, { updated_at: stamp(editedAt) });
}

export const update = (seconds: number, task_id: string | null, status: string, data = {}) =>
  row(`update-${seconds}`, seconds, {
    message_type: 'ai_task_update',
    data: { task_id, status, title: `About ${task_id}`, plan_path: planPath(), plan_status: 'in_progress', ...data },
  });

export const note = (seconds: number, action: string, fields = {}) => ({
  kind: 'decision',
  conversationPath: CHAT,
  cardId: 'p',
  attempt: 1,
  action,
  actionId: `action-${seconds}`,
  decidedBy: 'operator@example.com',
  planPath: planPath(),
  seen: {
    title: 'Restock',
    description: '',
    tasks: [1, 2].map((n) => ({ taskId: `t${n}`, title: `Task ${n}`, status: 'pending' })),
  },
  storedAt: at(seconds),
  ...fields,
});

export const event = (seconds: number, type: string, fields = {}) =>
  parseEvent(JSON.stringify({ type, timestamp: stamp(seconds), ...fields }), () => 0);

/** Rows are merged one at a time, in the order given, as if each came in a reply of its own. */
export function workOf(rows: object[], { mode = undefined, notes = [], signals = [], details = new Map() } = {}) {
  const messages = parseMessages(rows).reduce((known, message) => mergeMessages(known, [message]), []);
  return projectWork({ messages, notes, details, modeOf: () => mode }, signals.reduce(withSignal, NO_TURN));
}
