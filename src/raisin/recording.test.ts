import { expect, it } from 'vitest';
import { toRecording } from './recording.ts';

const message = (second, properties) => ({
  id: `${second}`,
  path: `/agents/a/inbox/chats/c/msg-${second}`,
  node_type: 'raisin:Message',
  created_at: `2026-01-01T00:00:0${second}+00:00`,
  properties,
});

it("records once what RaisinDB keeps twice, and places a manual approval by the proposal's time stamp", () => {
  const approval = { approval_status: 'approved', approved_at: '2026-01-01T00:00:03.500Z' };
  const rows = [
    message(1, { role: 'user', body: { content: 'Plan' } }),
    message(2, { role: 'assistant', content: 'Here', finish_reason: 'awaiting_plan_approval', ...approval }),
    message(3, { role: 'assistant', body: { content: 'Here' }, status: 'sent', message_type: 'chat' }),
    message(4, { role: 'user', body: { content: 'Run task 1' }, orchestration_queue_state: 'consumed' }),
    message(5, { role: 'user', body: { content: 'Run task 1' }, is_system_generated: true }),
    message(6, { role: 'assistant', content: 'Error: Timeout', finish_reason: 'error' }),
    message(7, null),
  ];
  expect(toRecording({ name: 'a', title: 'A', mode: 'manual' }, rows).steps).toEqual([
    { type: 'message', text: 'Plan', rounds: [{ text: 'Here' }] },
    { type: 'approve', rounds: [] },
    { type: 'message', text: 'Run task 1', rounds: [{ error: 'Timeout' }] },
  ]);
});
