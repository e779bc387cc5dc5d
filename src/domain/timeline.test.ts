import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMessages } from '../raisin/parse-message.ts';
import { markGap, reduceEvent } from './live-turn.ts';
import { answer, at, card, event, note, planPath, row, said, workOf } from './test-support/wire.ts';
import { buildTimeline } from './timeline.ts';
import { EMPTY_TRANSCRIPT, withActivity, withMessages } from './transcript.ts';

/** Feeds events, stored rows and agent-side reads in the order given. */
function play(inputs, start = EMPTY_TRANSCRIPT) {
  let transcript = start;
  for (const input of inputs) {
    if (input.remarks) transcript = withActivity(transcript, input);
    else if (input.properties) transcript = withMessages(transcript, parseMessages([input]));
    else transcript = { ...transcript, live: reduceEvent(transcript.live, input, at(0)) };
  }
  return transcript;
}

function rowsOf(inputs, options?) {
  const stored = inputs.filter((input) => input.properties);
  return buildTimeline(play(inputs), workOf(stored, options), []);
}

const shown = (inputs) =>
  rowsOf(inputs).map((row) =>
    row.kind === 'tool' ? `${row.call.functionName} ${row.outcome}` : `${row.source ?? row.kind} ${row.text ?? '…'}`,
  );
const chunk = (seconds, text) => event(seconds, 'text_chunk', { text });
const started = (seconds, fields = {}) =>
  event(seconds, 'tool_call_started', { toolCallId: 'c1', functionName: 'stock', arguments: {}, ...fields });
const completed = (seconds, fields = {}) => event(seconds, 'tool_call_completed', { toolCallId: 'c1', ...fields });

describe('an answer', () => {
  const done = event(4, 'done', { content: 'Hi there', finishReason: 'stop' });
  const turn = [chunk(1, 'Hi '), chunk(2, 'there'), event(2.5, 'message_saved'), done];

  test('takes the text of `done` over chunks that a retry padded, until its copy arrives', () => {
    expect(shown([chunk(1, 'Hi Hi '), ...turn.slice(1)])).toEqual(['live Hi there']);
  });

  test('shows once as stored, for any loss, repeat or order of its events and its copy', () => {
    const arrivals = fc
      .shuffledSubarray([...turn, ...turn])
      .chain((events) => fc.nat(events.length).map((index) => events.toSpliced(index, 0, answer(3, 'Hi there'))));
    fc.assert(
      fc.property(arrivals, (inputs) => void expect(shown(inputs)).toEqual(['stored Hi there'])),
      { seed: 1 },
    );
  });

  test('keeps its row when the stored copy replaces it', () => {
    expect(rowsOf([...turn, answer(3, 'Hi there')])[0].key).toBe(rowsOf(turn.slice(0, 1))[0].key);
  });

  test('survives the empty done(error) that follows a queued message', () => {
    const transcript = play([
      chunk(1, 'Hi '),
      event(1.5, 'done', { content: '', finishReason: 'error' }),
      chunk(2, 'there'),
    ]);
    expect(transcript.live.open.text).toBe('Hi there');
  });

  test('is not ended by a documented `done` that is not terminal', () => {
    const transcript = play([
      chunk(1, 'Hi '),
      event(1.5, 'done', { content: 'Hi ', dispatchPhase: 'awaiting_results' }),
    ]);
    expect(transcript.live.open.text).toBe('Hi ');
  });

  test('can come whole, as the documented `assistant_message`', () => {
    const whole = event(1, 'assistant_message', { message: { role: 'assistant', content: 'All at once' } });
    expect(shown([whole])).toEqual(['live All at once']);
    expect(shown([whole, answer(2, 'All at once')])).toEqual(['stored All at once']);
  });

  test('is not spliced across a gap in the stream', () => {
    const before = play([chunk(1, 'The first ')]);
    const { live } = play([chunk(3, 'ending')], { ...before, live: markGap(before.live) });
    expect(live.open).toMatchObject({ text: 'ending', isPartial: true });
  });

  test('grows without touching any list', () => {
    const before = play([said(0), chunk(1, 'a')]);
    const after = play([chunk(2, 'b')], before);
    for (const part of ['previews', 'toolCalls']) expect(after.live[part]).toBe(before.live[part]);
    expect(after.messages).toBe(before.messages);
  });
});

describe('a tool call', () => {
  const outcomeOf = (fields) => rowsOf([said(0), started(1), completed(2, fields)])[1].outcome;

  test('that returned {error} differs from one that failed', () => {
    expect(outcomeOf({ result: { error: 'No shifts' } })).toBe('returned-error');
    expect(outcomeOf({ error: 'Boom', result: null })).toBe('failed');
    expect(outcomeOf({ result: { error: 'Plan first', refused_by: 'plan-gate' } })).toBe('refused');
  });

  test.each([0, false, '', null])('keeps the result %j', (result) => {
    expect(rowsOf([started(1), completed(2, { result })])[0]).toMatchObject({
      outcome: 'completed',
      call: { result, durationMs: 1000 },
    });
  });

  test('hides the server’s context from its arguments', () => {
    const [{ call }] = rowsOf([started(1, { arguments: { day: 1, __raisin_context: { msg_path: '/m' } } })]);
    expect(call.arguments).toEqual({ day: 1 });
  });

  test('stays finished when its start arrives late or twice', () => {
    expect(shown([said(0), completed(2, { result: 1 }), started(1), started(1)])).toEqual([
      'person …',
      'stock completed',
    ]);
  });

  test('does not run for ever when the turn ends without its result', () => {
    expect(shown([said(0), started(1)])).toContain('stock running');
    expect(shown([said(0), started(1), answer(3)])).toContain('stock unknown');
  });

  test('is apart from one with the same id in another reply', () => {
    const inReply = (seconds, msg_path) => started(seconds, { arguments: { __raisin_context: { msg_path } } });
    const rows = rowsOf([
      inReply(1, '/a'),
      completed(2, { result: 'a' }),
      inReply(3, '/b'),
      completed(4, { result: 'b' }),
    ]);
    expect(rows.map(({ call }) => call.result)).toEqual(['a', 'b']);
  });

  test('takes its result from an agent run’s stored step, whose event had none', () => {
    const data = { tool_call_id: 'c1', function_name: 'stock', status: 'completed', result_summary: '3 low' };
    const rows = rowsOf([started(1), completed(2), row('step', 2.5, { message_type: 'ai_tool_call', data })]);
    expect(rows).toMatchObject([{ outcome: 'completed', call: { result: '3 low' } }]);
  });

  test('of the planning tools is a row only when it went wrong', () => {
    const planning = started(1, { functionName: 'create-plan' });
    expect(shown([planning, completed(2, { result: {} })])).toEqual([]);
    expect(shown([planning, completed(2, { error: 'Task not found' })])).toEqual(['create-plan failed']);
  });

  test('that only shares a planning tool’s name is a row like any other', () => {
    expect(shown([started(1, { functionName: 'add-task' }), completed(2, { result: {} })])).toEqual([
      'add-task completed',
    ]);
  });

  test('is flagged when it ran with the proposal or before the decision, and not after', () => {
    const call = (seconds, msg_path) =>
      started(seconds, { toolCallId: `c${seconds}`, arguments: { __raisin_context: { msg_path } } });
    const inputs = [
      call(0.2, '/earlier'),
      call(0.9, planPath().replace('/plan', '')),
      card(1, 'in_progress'),
      call(2, '/x'),
      call(4, '/y'),
    ];
    const rows = rowsOf(inputs, { notes: [note(3, 'approve')] }).filter(({ kind }) => kind === 'tool');
    expect(rows.map((tool) => tool.ranBeforeApproval)).toEqual([false, true, true, false]);
  });
});

describe('text that is never delivered', () => {
  const summary = [
    chunk(1, 'Step one is done'),
    event(2, 'message_saved'),
    event(3, 'waiting', { reason: 'step_by_step' }),
  ];
  const remark = {
    toolCalls: [],
    remarks: [{ id: 'r', at: at(1.5), text: 'Step one is done', finishReason: 'awaiting_step_continue' }],
  };

  test('outlives the next answer where the agent’s side cannot be read', () => {
    expect(shown([...summary, answer(9)])).toEqual(['live Step one is done', 'stored Done']);
  });

  test('shows once when the agent’s side has it, and when a documented server delivers it too', () => {
    expect(shown([...summary, remark])).toEqual(['stored Step one is done']);
    expect(shown([...summary, remark, answer(2.5, 'Step one is done', 'awaiting_step_continue')])).toEqual([
      'stored Step one is done',
    ]);
  });
});

test('unknown and malformed events change nothing, and a malformed row costs only itself', () => {
  const noise = [
    event(1, 'run_started'),
    event(1, 'text_chunk', { text: 5 }),
    event(1, 'log', { level: 'debug', message: 'x' }),
  ];
  expect(play(noise).live).toBe(EMPTY_TRANSCRIPT.live);
  expect(shown([said(0), row('bad', 1, { body: 7 }), answer(2)])).toEqual(['person …', 'unreadable …', 'stored Done']);
});
