import { randomUUID } from 'node:crypto';
import { chatsFolder, conversationId, outboxFolder } from '../../domain/paths.ts';
import { Chat } from '../agent/chat.ts';
import { Plan } from '../agent/plan.ts';
import { applyPlanAction } from '../agent/plan-actions.ts';
import type { Backend } from '../backend.ts';
import { bodyOf, ensureConversation } from '../messaging/messages.ts';
import { DEMO_AGENTS } from './agents.ts';

interface Story {
  agent: string;
  title: string;
  /** Which of the agent's starter prompts opens it. */
  starter: number;
  decision?: { action: 'approve' | 'reject'; feedback?: string };
}

const FEEDBACK =
  'Give Friday evening to Priya. Make task 2 urgent. Add a task to remind everyone of the new closing time.';

const STORIES: Story[] = [
  { agent: 'ticket-triage', title: "Today's triage", starter: 0 },
  { agent: 'shift-planner', title: "Next week's rota", starter: 0, decision: { action: 'reject', feedback: FEEDBACK } },
  { agent: 'release-manager', title: 'Release 2.4', starter: 0, decision: { action: 'approve' } },
  { agent: 'migration-advisor', title: 'Multi-currency orders', starter: 0, decision: { action: 'approve' } },
  { agent: 'shift-planner', title: 'Sick leave cover', starter: 1 },
];

/** Decides as the console does: first the operator's note, then the action. */
function decide(chat: Chat, decision: NonNullable<Story['decision']>): void {
  const { backend, nodes, user, userPath: conversationPath } = chat;
  const plan = Plan.latest(chat);
  const card = plan && nodes.get(plan.cardPath);
  if (!plan || !card) throw new Error(`The demo agent ${chat.agent.name} proposed no plan.`);
  const { title, description } = plan.node.properties;
  const tasks = plan.tasks.map(({ id, properties }) => ({ taskId: id, ...properties }));
  const actionId = randomUUID();
  const planPath = plan.node.path;
  const about = {
    conversationPath,
    cardId: card.id,
    planPath,
    agentName: chat.agent.name,
    seen: { title, description, tasks },
  };
  const note = { kind: 'decision', attempt: 1, ...decision, actionId, decidedBy: 'Demo set-up', ...about };
  backend.database.transaction(() => {
    nodes.insert(`${outboxFolder(user.home)}/decision-${card.id}`, 'raisin:Message', {
      message_type: 'countersign_note',
      status: 'recorded',
      sender_id: user.id,
      conversation_path: conversationPath,
      body: { version: 1, note: JSON.stringify(note) },
    });
    applyPlanAction(backend, user.id, { ...decision, plan_path: planPath, plan_action_id: actionId });
  });
}

async function play(backend: Backend, { agent: name, title, starter, decision }: Story): Promise<void> {
  const agent = backend.registry.agents.get(name);
  const text = agent?.starter_prompts?.[starter];
  // An agent of the user's own may have taken the name, and must never run unasked.
  if (!agent || !text || !DEMO_AGENTS.some(({ script }) => script === agent.script)) return;
  const chat = new Chat(backend, agent, backend.accounts.named(), conversationId(randomUUID()));
  const { user, party, nodes } = chat;
  ensureConversation(backend, user, party, chat.id);
  const clientId = randomUUID();
  const { path } = nodes.insert(`${outboxFolder(user.home)}/msg-${clientId}`, 'raisin:Message', {
    message_type: 'chat',
    status: 'pending',
    client_id: clientId,
    conversation_id: chat.id,
    sender_id: user.id,
    recipient_id: party.id,
    body: bodyOf(text),
  });
  backend.jobs.enqueue({ kind: 'outbox', userId: user.id, path });
  await backend.idle();
  if (decision) decide(chat, decision);
  await backend.idle();
  nodes.update(chat.userPath, { title });
}

/** Runs the demo agents once, unpaced, so that a first visit has something to approve. */
export async function seedQueue(backend: Backend): Promise<void> {
  const { database, pacing, accounts } = backend;
  const { id, home } = accounts.named();
  const isInUse = backend.nodesOf(id).children(chatsFolder(home), 'raisin:Conversation', { newest: 1 }).length > 0;
  if (isInUse || database.entry('queue-seeded')) return;
  const { chunkDelayMs } = pacing;
  pacing.chunkDelayMs = 0;
  for (const story of STORIES) await play(backend, story);
  pacing.chunkDelayMs = chunkDelayMs;
  database.setEntry('queue-seeded', true);
}
