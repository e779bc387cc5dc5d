import { setImmediate as nextTick } from 'node:timers/promises';
import { modelFor } from '../models/choose.ts';
import { isContinue } from '../models/operator-messages.ts';
import type { ChatMessage, ModelReply } from '../models/types.ts';
import { createPlan } from '../tools/planning.ts';
import { type Outcome, untilAborted } from '../tools/run.ts';
import type { StoredNode } from '../types.ts';
import type { Chat } from './chat.ts';
import { endAtRoundLimit, endEarly, endWith } from './endings.ts';
import { loadHistory, toChatMessages } from './history.ts';
import { isOpenTask, Plan } from './plan.ts';
import { closeCall, openCall, performCall, type TurnScope } from './tool-calls.ts';

const DEFAULT_ROUND_LIMIT = 20;

/** A turn's last writes. They are committed together with the record that the turn is over. */
export type Ending = () => void;

interface Round extends ModelReply {
  text: string;
  thought: string;
}

const tokensUsed = (chat: Chat): number => chat.nodes.get(chat.path)?.properties.total_tokens_used ?? 0;

async function askModel({ chat, tools, signal }: TurnScope, messages: ChatMessage[]): Promise<Round> {
  const streamed = { text: '', thought: '' };
  const collect = (kind: keyof typeof streamed) => (text: string) => {
    if (signal.aborted || (kind === 'thought' && chat.agent.thinking_enabled === false)) return;
    streamed[kind] += text;
    chat.emit(`${kind}_chunk`, { text });
  };
  chat.log('debug', `Asking the model, with ${messages.length} messages and ${tools.length} tools`);
  const request = {
    messages,
    tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
  };
  const output = { signal, onText: collect('text'), onThought: collect('thought') };
  const reply = await untilAborted(signal, () => modelFor(chat)(request, output));
  signal.throwIfAborted();
  chat.log('debug', `The model answered with ${reply.toolCalls.length} tool calls`);
  return { ...reply, ...streamed };
}

function saveRound(chat: Chat, { text, thought, usage }: Round, finishReason: string): StoredNode {
  const { nodes, agent } = chat;
  const message = chat.addReply(text, finishReason);
  const total = usage.input + usage.output;
  const cost = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: total };
  nodes.insert(`${message.path}/cost-record`, 'raisin:AICostRecord', {
    ...cost,
    provider: agent.provider,
    model: agent.model,
  });
  nodes.update(chat.path, { total_tokens_used: tokensUsed(chat) + total });
  if (thought) {
    nodes.insert(`${message.path}/thought-0`, 'raisin:AIThought', { content: thought, thought_type: 'reasoning' });
    chat.post('ai_thought', thought, { thought_type: 'reasoning' });
  }
  return message;
}

async function runToolRound(scope: TurnScope, round: Round, number: number): Promise<ChatMessage[]> {
  const { chat, tools, signal } = scope;
  const { database } = chat.backend;
  const isProposal =
    chat.isGated &&
    tools.includes(createPlan) &&
    round.toolCalls.some(
      (call) => call.name === createPlan.name && createPlan.inputSchema.safeParse(call.arguments).success,
    );
  const { message, calls } = database.transaction(() => {
    const message = saveRound(chat, round, isProposal ? 'awaiting_plan_approval' : 'tool_calls');
    return {
      message,
      calls: round.toolCalls.map((request) => ({ request, node: openCall(chat, message.path, request, number) })),
    };
  });
  // As on the server, this comes before the plan exists.
  if (isProposal) chat.emit('waiting', { conversationPath: chat.path, reason: 'awaiting_plan_approval' });

  const outcomes: [StoredNode, Outcome][] = [];
  const events: object[] = [];
  try {
    for (const { request, node } of calls) {
      const start = performance.now();
      const outcome = await performCall(scope, node, request);
      signal.throwIfAborted();
      events.push(database.transaction(() => closeCall(chat, node, outcome, Math.round(performance.now() - start))));
      outcomes.push([node, outcome]);
    }
  } finally {
    for (const event of events) chat.emit('tool_call_completed', event);
  }
  return toChatMessages(message, outcomes);
}

function finish({ chat, gate }: TurnScope, round: Round): void {
  if (gate.isPausedAfterStep) {
    saveRound(chat, round, 'awaiting_step_continue');
    chat.emit('waiting', { conversationPath: chat.path, reason: 'step_by_step' });
    return;
  }
  // An empty `done` would read as the server's clean-up signal, and the turn would never seem to end.
  const final = round.text
    ? round
    : { ...round, text: 'Error: The model gave an empty answer.', finishReason: 'error' };
  saveRound(chat, final, final.finishReason);
  chat.answer(final.text, final.finishReason, round.usage.input + round.usage.output);
}

/** In manual mode "continue" names no task, so it gets the list and no model is asked. */
function openTaskList(chat: Chat, text: string): string | undefined {
  const plan = chat.mode === 'manual' && isContinue(text) ? Plan.latest(chat) : undefined;
  if (plan?.status !== 'in_progress') return undefined;
  const lines = plan.tasks.flatMap((task, index) =>
    isOpenTask(task) ? `- Task ${index + 1}: ${task.properties.title}` : [],
  );
  return `Tell me which task to run. These are open:\n\n${lines.join('\n')}`;
}

/** Model rounds and tool rounds, until the agent answers or has to wait. */
export async function runTurn(scope: TurnScope, text: string): Promise<Ending> {
  const { chat, gate, signal } = scope;
  const { max_conversation_tokens: budget, max_iterations: roundLimit = DEFAULT_ROUND_LIMIT } = chat.agent;
  const taskList = openTaskList(chat, text);
  if (taskList) return () => endWith(chat, taskList, 'stop');

  const messages = loadHistory(chat);
  for (let number = 0; ; number++) {
    const used = tokensUsed(chat);
    if (budget && used >= budget) {
      const notice = `This conversation has used ${used} tokens of its budget of ${budget}. Start a new one to go on.`;
      return () => endEarly(chat, notice, 'budget_exceeded');
    }
    const round = await askModel(scope, [...messages]);
    if (round.toolCalls.length === 0) return () => finish(scope, round);
    if (number === roundLimit) return () => endAtRoundLimit(chat, roundLimit);
    messages.push(...(await runToolRound(scope, round, number)));
    // The server's clean-up signal, which is no failure.
    if (gate.hasProposed) return () => chat.done('', 'error');
    await nextTick();
    signal.throwIfAborted();
  }
}
