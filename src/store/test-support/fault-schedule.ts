import * as fc from 'fast-check';

export const AGENTS = ['shift-planner', 'release-manager', 'ticket-triage', 'migration-advisor'];
export const PROMPT = 'Plan it';

const REQUESTS = [
  'insertMessage',
  'insertConversation',
  'invoke',
  'messagesSince',
  'cardsSince',
  'node',
  'events',
  undefined,
];

const effect = fc.oneof(
  fc.record({
    kind: fc.constantFrom('drop-event', 'repeat-event', 'reorder-event', 'cut-stream', 'stall-stream'),
    eventType: fc.constantFrom(undefined, 'done', 'waiting', 'text_chunk', 'tool_call_started', 'tool_call_completed'),
  }),
  fc.record({ kind: fc.constantFrom('drop-node-event', 'repeat-node-event', 'reorder-node-event', 'refuse-socket') }),
  fc.record({
    kind: fc.constantFrom('drop-delivery', 'repeat-delivery', 'reorder-delivery', 'delay-delivery'),
    messageType: fc.constantFrom(undefined, 'user', 'chat', 'ai_plan', 'ai_task_update'),
    ms: fc.integer({ min: 5, max: 80 }),
  }),
  fc.record({
    kind: fc.constantFrom('fail-request', 'lose-reply', 'delay-request', 'delay-reply'),
    request: fc.constantFrom(...REQUESTS),
    ms: fc.integer({ min: 5, max: 80 }),
  }),
  fc.record({ kind: fc.constantFrom('fail-job', 'delay-job'), ms: fc.integer({ min: 5, max: 80 }) }),
);

const fault = fc
  .tuple(effect, fc.integer({ min: 0, max: 2 }), fc.integer({ min: 1, max: 6 }))
  .map(([chosen, skip, times]) => ({ type: 'fault', fault: { ...chosen, skip, times } }));

const tab = fc.constantFrom(0, 1, 'both');

const step = fc.oneof(
  { weight: 5, arbitrary: fault },
  // `advance` presses whatever that tab offers: Approve, Continue, Run or Retry.
  { weight: 8, arbitrary: fc.record({ type: fc.constant('advance'), tab }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('reject'), tab }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('write'), tab }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('stop'), tab: fc.constantFrom(0, 1) }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('race') }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('reload'), tab: fc.constantFrom(0, 1) }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom('cutStreams', 'cutSockets', 'expireTokens', 'restart') }) },
);

/** `pauseMs` lets the step's effects run for a while, or not at all, before the next one. */
export const schedules = fc.record({
  agent: fc.constantFrom(...AGENTS),
  opening: fc.array(fault, { maxLength: 2 }),
  steps: fc.array(fc.record({ step, pauseMs: fc.constantFrom(0, 5, 25, 60) }), { minLength: 3, maxLength: 12 }),
});
