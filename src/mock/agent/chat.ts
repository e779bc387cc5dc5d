import { randomUUID } from 'node:crypto';
import type { ExecutionMode } from '../../domain/agent.ts';
import { agentNameOf, nodeName } from '../../domain/paths.ts';
import type { Backend } from '../backend.ts';
import type { AgentConfig } from '../config/types.ts';
import { agentParty, bodyOf, conversationPathOf, type Party } from '../messaging/messages.ts';
import type { Nodes, Properties } from '../storage/nodes.ts';
import type { StoredNode } from '../types.ts';
import type { Letter } from './letters.ts';

/** One conversation, as its agent sees it. */
export class Chat {
  /** The agent's copy. */
  readonly path: string;
  readonly userPath: string;
  readonly user: Party;
  readonly party: Party;
  readonly mode: ExecutionMode;
  readonly nodes: Nodes;
  readonly backend: Backend;
  readonly agent: AgentConfig;
  readonly id: string;

  constructor(backend: Backend, agent: AgentConfig, { id: userId, displayName, home }: Party, id: string) {
    this.backend = backend;
    this.agent = agent;
    this.id = id;
    this.user = { id: userId, displayName, home };
    this.party = agentParty(agent);
    this.path = conversationPathOf(this.party, id);
    this.userPath = conversationPathOf(this.user, id);
    this.mode = agent.execution_mode ?? 'automatic';
    this.nodes = backend.nodesOf(userId);
  }

  /** The chat stored at a path. Its agent may since have left the config, and then has no tools or script. */
  static at(backend: Backend, userId: string, path: string): Chat {
    const name = agentNameOf(path);
    const user = backend.accounts.byId(userId);
    if (!name || !user) throw new Error(`Conversation not found: ${path}`);
    return new Chat(backend, backend.registry.agents.get(name) ?? { name }, user, nodeName(path));
  }

  get isGated(): boolean {
    return this.mode !== 'automatic';
  }

  /** Creates the agent's copy if there is none. False when it belongs to another user. */
  claim(): boolean {
    if (this.nodes.isTaken(this.path)) return this.nodes.get(this.path) !== undefined;
    this.nodes.insert(this.path, 'raisin:Conversation', {
      conversation_id: this.id,
      participants: [this.user.id, this.party.id],
      human_sender_id: this.user.id,
      human_sender_path: this.user.home,
      stream_channel: `chat:${this.id}`,
      agent_ref: { 'raisin:path': this.party.home, 'raisin:workspace': 'functions' },
    });
    return true;
  }

  emit(type: string, fields: object): void {
    const { clock, database, streams } = this.backend;
    const event = { type, ...fields, timestamp: clock.now() };
    database.afterCommit(() => streams.publish(this.userPath, event));
  }

  log(level: 'debug' | 'info' | 'warn' | 'error', message: string, module = 'agent-handler'): void {
    this.emit('log', { level, message, module });
  }

  /** Sends a message to the user's copy, which gets it a little later. */
  post(type: Letter['type'], text: string, data: Properties, id: string = randomUUID()): void {
    const createdAt = this.backend.clock.now();
    this.dispatch({ id, conversationId: this.id, from: this.party, to: this.user, type, text, data, createdAt });
  }

  protected dispatch(letter: Letter): void {
    this.backend.jobs.enqueue({ kind: 'letter', letter });
  }

  addMessage(role: 'user' | 'assistant', text: string, properties: Properties = {}): StoredNode {
    const id = randomUUID();
    const message = {
      role,
      message_type: 'chat',
      status: 'delivered',
      sender_id: role === 'user' ? this.user.id : this.party.id,
      content: text,
      body: bodyOf(text),
      created_at: this.backend.clock.now(),
      ...properties,
    };
    return this.nodes.insert(`${this.path}/msg-${id}`, 'raisin:Message', message, id);
  }

  /** Stores one model round. */
  addReply(text: string, finishReason: string): StoredNode {
    const reply = this.addMessage('assistant', text, {
      finish_reason: finishReason,
      dispatch_phase: finishReason === 'tool_calls' ? 'awaiting_results' : 'terminal',
      orchestration_mode: this.mode,
      model: this.agent.model,
    });
    this.emit('message_saved', { messagePath: reply.path, role: 'assistant', conversationPath: this.path });
    return reply;
  }

  done(content: string, finishReason: string): void {
    const { displayName: senderDisplayName } = this.party;
    this.emit('done', { conversationPath: this.path, content, role: 'assistant', senderDisplayName, finishReason });
  }

  /** Ends a turn with an answer that the user's copy keeps. */
  answer(text: string, finishReason: string, tokens?: number): void {
    this.post('chat', text, { finish_reason: finishReason, model: this.agent.model, tokens });
    this.done(text, finishReason);
  }
}
