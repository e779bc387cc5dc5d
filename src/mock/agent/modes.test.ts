import { describe, expect, it, vi } from 'vitest';
import { Hold } from '../index.ts';
import { startSignedIn, until } from '../test-support/client.ts';

const kinds = (stream) => stream.events.map(({ type }) => type).filter((type) => !/^log$|_chunk$/.test(type));

describe('a plain answer', () => {
  it('streams exactly the text, closes the stream after done, and stores it once', async () => {
    const { client } = await startSignedIn();
    const chat = client.chat('echo');
    const text = "  it's $1 \u0000 GRAPH_TABLE( 👩‍👩‍👧\r\n\n| a |\n";
    await chat.create();
    const stream = await chat.listen();
    expect(await chat.say(text)).toMatchObject({ status: 'delivered' });
    expect(await stream.ended).toBe('closed');
    expect(stream.text().join('')).toBe(text);
    expect(kinds(stream)).toEqual(['message_saved', 'done']);
    expect((await chat.messages()).map(({ role, body }) => [role, body.content])).toEqual([
      ['user', text],
      ['assistant', text],
    ]);
    expect((await client.sql('node', chat.path))[0].properties).toMatchObject({
      unread_count: 1,
      last_message: { content: text },
    });
  });

  it('answers a message sent during a turn after that turn', async () => {
    const { mock, client } = await startSignedIn();
    const hold = new Hold();
    mock.script('echo', [{ text: ['first', hold] }]);
    const chat = client.chat('echo');
    await chat.post('one');
    await hold.reached;
    const stream = await chat.listen();
    await chat.post('two');
    await stream.ended;
    expect(stream.of('done')).toMatchObject([{ content: '', finishReason: 'error' }]);
    hold.release();
    await mock.idle();
    expect((await chat.messages()).map(({ body }) => body.content)).toEqual(['one', 'two', 'first', 'two']);
  });

  it('says so when it has no script, and offers its starters', async () => {
    const chat = (await startSignedIn()).client.chat('shift-planner');
    await chat.say('Write me a poem');
    expect((await chat.answer()).content).toMatch(/no script for that.*- Show the shift board/s);
  });
});

describe('the four modes', () => {
  it('approve_then_auto proposes as the server does, runs nothing until approved, then runs every task', async () => {
    const { client } = await startSignedIn();
    const chat = client.chat('shift-planner');
    await chat.create();
    const stream = await chat.listen();
    await chat.say('Plan it');
    await stream.ended;
    expect(kinds(stream)).toEqual(['message_saved', 'tool_call_started', 'waiting', 'tool_call_completed', 'done']);
    expect(stream.of('done')).toMatchObject([{ content: '', finishReason: 'error' }]);
    expect(await chat.card()).toMatchObject({ status: 'pending_approval', requires_approval: true });
    expect(chat.runs()).toEqual([]);

    await chat.decide('approve');
    expect(chat.runs()).toEqual(['assign-shift', 'assign-shift', 'assign-shift', 'publish-rota']);
    expect(await chat.card()).toMatchObject({ status: 'completed', tasks: Array(4).fill({ status: 'pending' }) });
    await chat.say('Show the shift board');
    expect((await chat.answer()).content).toContain('| Monday | 07:00-15:00 | Ana |');
  });

  it('step_by_step runs one task per message, and pauses with no done and no chat', async () => {
    const { client } = await startSignedIn();
    const chat = client.chat('release-manager');
    await chat.say('Plan it');
    const stream = await chat.listen();
    await chat.decide('approve');
    await until(() => expect(stream.events.at(-1)).toMatchObject({ type: 'waiting', reason: 'step_by_step' }));
    expect(chat.runs()).toEqual(['deploy']);
    expect(await chat.messages('chat')).toHaveLength(1);
    const [{ properties }] = await client.sql('latestAgentReply', chat.agentPath);
    expect(properties).toMatchObject({
      finish_reason: 'awaiting_step_continue',
      content: expect.stringContaining('Task 1 of 4'),
    });

    for (const [index, text] of ['continue', 'looks fine', 'continue'].entries()) {
      await chat.say(text);
      expect(chat.runs()).toHaveLength(index + 2);
    }
    expect(await stream.ended).toBe('closed');
    expect((await chat.answer()).content).toContain('4 of 4 tasks done');
  });

  it('manual runs only the task that is named', async () => {
    const chat = (await startSignedIn()).client.chat('migration-advisor');
    await chat.say('Plan it');
    await chat.say('Run task 1: Snapshot the orders table');
    await chat.decide('approve');
    await chat.say('continue');
    expect((await chat.answer()).content).toContain('- Task 3: Index orders by customer');
    expect(chat.runs()).toEqual([]);
    for (const number of [2, 2, 3, 1]) await chat.say(`Run task ${number}: whatever`);
    expect(chat.runs()).toEqual(['add-column', 'create-index', 'take-snapshot']);
    expect((await chat.card()).status).toBe('completed');
  });

  it('automatic runs at once, and cannot be rejected', async () => {
    const chat = (await startSignedIn()).client.chat('ticket-triage');
    await chat.say('Plan it');
    expect(chat.runs()).toHaveLength(4);
    expect(await chat.card()).toMatchObject({ status: 'completed', requires_approval: false });
    expect(await chat.decide('reject')).toMatchObject({
      success: false,
      error: "Cannot reject plan in status 'completed'",
    });
  });
});

describe('decisions', () => {
  it('a rejection brings a revision whose work follows the feedback', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('shift-planner');
    await chat.say('Plan it');
    await chat.decide('reject', 'Skip step 2.\nTask 3 ("Assign Friday evening to Chloe"): Priya should take it');
    expect((await chat.messages('ai_plan')).map(({ data }) => data.status)).toEqual(['cancelled', 'pending_approval']);
    await chat.decide('approve');
    expect(mock.inspect.toolRuns().map(({ input }) => input)).toEqual([
      { day: 'Monday', assignee: 'Ana' },
      { day: 'Friday', assignee: 'Priya' },
      {},
    ]);
  });

  it('a second approval changes nothing, and a rejection after it fails', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('release-manager');
    await chat.say('Plan it');
    await Promise.all([chat.decide('approve'), chat.decide('approve')]);
    expect(await chat.decide('approve')).toMatchObject({ result: { already_applied: true } });
    expect(await chat.decide('reject')).toMatchObject({ success: false });
    expect(mock.inspect.planActions()).toHaveLength(1);
    expect(chat.runs()).toHaveLength(1);
  });

  it('a new plan cancels the open one', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('shift-planner');
    await chat.say('Plan it');
    await chat.say('Plan again');
    expect(mock.inspect.plans(chat.id).map(({ status }) => status)).toEqual(['cancelled', 'pending_approval']);
    expect(await client.sql('openCards', client.chats)).toHaveLength(1);
  });
});

describe('turns that end early', () => {
  it('a stop aborts the tool, puts the task back, and lets the plan go on later', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('shift-planner');
    const hold = mock.holdTool('assign-shift');
    await chat.say('Plan it');
    await chat.submit('approve');
    await hold.reached;
    expect((await client.sql('node', chat.path))[0].properties.active_agent_run_id).toBeTypeOf('string');
    expect(await client.sql('activeToolCalls', chat.agentPath)).toHaveLength(1);
    await client.invoke('request-conversation-stop', { conversation_path: chat.path });
    await mock.idle();
    expect((await chat.answer()).finish_reason).toBe('stopped');
    expect((await chat.messages('ai_task_update')).map(({ data }) => data.status)).toEqual(['in_progress', 'pending']);
    expect(await client.sql('activeToolCalls', chat.agentPath)).toEqual([]);
    hold.release();
    await chat.say('continue');
    expect((await chat.card()).status).toBe('completed');
  });

  it('a stop also ends the turns that wait behind the running one', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('shift-planner');
    const hold = mock.holdTool('assign-shift');
    await chat.say('Plan it');
    await chat.submit('approve');
    await hold.reached;
    await chat.post('continue');
    await vi.waitFor(async () => expect(JSON.stringify(await chat.messages('chat'))).toContain('"continue"'));
    const runs = chat.runs().length;
    await client.invoke('request-conversation-stop', { conversation_path: chat.path });
    await mock.idle();
    expect([(await chat.answer()).finish_reason, chat.runs().length]).toEqual(['stopped', runs]);
  });

  it('a spent budget answers every later message without asking the model', async () => {
    let asked = 0;
    const script = () => ({ text: `Answer ${++asked}`, usage: { input: 90, output: 20 } });
    const { client } = await startSignedIn({
      config: { agents: [{ name: 'a', max_conversation_tokens: 100, script }] },
    });
    const chat = client.chat('a');
    for (const text of ['1', '2', '3']) await chat.say(text);
    expect(asked).toBe(1);
    expect(await client.sql('recentFailures', client.chats, 10)).toHaveLength(2);
    expect((await chat.answer()).finish_reason).toBe('budget_exceeded');
  });

  it('an empty answer is an error, so that the turn visibly ends', async () => {
    const { mock, client } = await startSignedIn();
    mock.script('echo', [{}]);
    const chat = client.chat('echo');
    await chat.say('hello');
    expect(await chat.answer()).toMatchObject({
      finish_reason: 'error',
      content: 'Error: The model gave an empty answer.',
    });
  });
});
