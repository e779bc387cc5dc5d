import { randomUUID } from 'node:crypto';
import { conversationId } from '../domain/paths.ts';
import { Chat } from './agent/chat.ts';
import { DEFAULT_HISTORY_MESSAGES } from './agent/history.ts';
import { deliverLetter, type Letter } from './agent/letters.ts';
import { Plan } from './agent/plan.ts';
import { closeCall, openCall } from './agent/tool-calls.ts';
import type { Backend } from './backend.ts';
import { publicUser } from './inspect.ts';
import { conversationPathOf, type Delivery, ensureConversation, summaryOf, writeCopy } from './messaging/messages.ts';
import type { PlanDraft } from './models/types.ts';
import type { Properties } from './storage/nodes.ts';
import { createPlan } from './tools/planning.ts';
import type { ConversationSeed, Seed, SeededConversation } from './types.ts';

const MESSAGE_GAP_MS = 10_000;

/** Delivers at once, so that a seeded card is there when the call returns. */
class SeededChat extends Chat {
  protected override dispatch(letter: Letter): void {
    deliverLetter(this.backend, letter);
  }
}

function writeMessages(
  chat: Chat,
  messages: NonNullable<ConversationSeed['messages']>,
  timeOf: (index: number) => number,
): void {
  const { backend, user, party } = chat;
  for (const [index, { role, text, finishReason = 'stop' }] of messages.entries()) {
    backend.clock.at(timeOf(index), () => {
      const id = randomUUID();
      const isOwn = role === 'user';
      const delivery: Delivery = {
        id,
        conversationId: chat.id,
        from: isOwn ? user : party,
        to: isOwn ? party : user,
        text,
        createdAt: backend.clock.now(),
        properties: {
          role,
          message_type: 'chat',
          ...(isOwn ? { client_id: id } : { data: { finish_reason: finishReason } }),
        },
      };
      // The agent's copy needs only what its model would read.
      if (index >= messages.length - DEFAULT_HISTORY_MESSAGES) {
        if (isOwn) chat.addMessage(role, text);
        else chat.addReply(text, finishReason);
      }
      writeCopy(backend, user, delivery);
      if (index === messages.length - 1) chat.nodes.update(chat.userPath, summaryOf(delivery, 0));
    });
  }
}

function scriptedDraft({ agent, backend }: Chat): PlanDraft {
  const round = agent.script?.({
    messages: [{ role: 'user', content: 'Plan' }],
    tools: backend.registry.toolsOf(agent),
  });
  const call = round?.toolCalls?.find(({ name }) => name === createPlan.name);
  if (!call) throw new Error(`The script of ${agent.name} proposes no plan. Pass one as \`plan\`.`);
  return call.arguments as PlanDraft;
}

function writePlan(chat: Chat, draft: PlanDraft): string {
  const message = chat.addReply('', chat.isGated ? 'awaiting_plan_approval' : 'stop');
  const call = openCall(chat, message.path, { name: createPlan.name, arguments: draft }, 0);
  const plan = Plan.propose(chat, message.path, draft);
  closeCall(chat, call, { result: { success: true, ...plan.card() } }, 0);
  return plan.node.path;
}

function writeConversation(backend: Backend, seed: ConversationSeed): SeededConversation {
  const { agent: name = 'echo', id = conversationId(randomUUID()), title, messages = [], plan, endedAt } = seed;
  const agent = backend.registry.agents.get(name);
  if (!agent) throw new Error(`There is no agent "${name}".`);
  const chat = new SeededChat(backend, agent, backend.accounts.named(seed.email), id);
  const end = endedAt?.getTime() ?? Date.now() - 60_000;
  const timeOf = (index: number): number => end - (messages.length - 1 - index) * MESSAGE_GAP_MS;
  backend.clock.at(messages.length > 0 || endedAt ? timeOf(-1) : undefined, () => {
    if (!chat.claim()) throw new Error(`The conversation ${id} belongs to another user.`);
    ensureConversation(backend, chat.user, chat.party, id);
    if (title !== undefined) chat.nodes.update(chat.userPath, { title });
  });
  writeMessages(chat, messages, timeOf);
  const planPath =
    plan && backend.clock.at(endedAt && end + 1, () => writePlan(chat, plan === true ? scriptedDraft(chat) : plan));
  return { id, path: chat.userPath, planPath };
}

export function seeder(backend: () => Backend): Seed {
  const pathOf = (id: string, email?: string): string => conversationPathOf(backend().accounts.named(email), id);
  const conversation: Seed['conversation'] = (seed) =>
    backend().database.transaction(() => writeConversation(backend(), seed));
  return {
    user: (credentials) => publicUser(backend().accounts.register(credentials)),
    conversation,
    conversations: (seeds) => backend().database.transaction(() => seeds.map(conversation)),
    row(id, properties, email) {
      const nodes = backend().nodesOf(backend().accounts.named(email).id);
      return nodes.insert(`${pathOf(id, email)}/msg-${randomUUID()}`, 'raisin:Message', properties as Properties).path;
    },
    event(id, event, email) {
      backend().streams.publish(
        pathOf(id, email),
        typeof event === 'string' ? event : { timestamp: backend().clock.now(), ...event },
      );
    },
  };
}
