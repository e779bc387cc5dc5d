import type { Recording } from '../domain/recording.ts';
import type { StatementName } from '../raisin/statements.ts';
import type { MockConfig } from './config/types.ts';
import type { Faults } from './faults/types.ts';
import type { Hold } from './models/hold.ts';
import type { PlanDraft, ScriptedRound } from './models/types.ts';

export interface MockOptions {
  /** Default: any free port. */
  port?: number;
  /** Default: 127.0.0.1. On any address but loopback there are no demo accounts and no registration. */
  host?: string;
  /** Where the database lives. Without it, everything is in memory. */
  dataDir?: string;
  /** The built console, served at `/`. */
  consoleDir?: string;
  config?: MockConfig;
  /** The pause between a scripted model's chunks, which also paces the demo tools. Default: 20. */
  chunkDelayMs?: number;
  /** On a new database, runs the demo agents so that the demo account's queue holds a few items. */
  seedQueue?: boolean;
  /** Switches `faults` on, and the logs behind `inspect`. */
  faults?: boolean;
  /** Host names to answer to, beyond loopback's own. With one, the server counts as being off loopback. */
  allowedHosts?: string[];
  /** Other origins whose pages may call this server. */
  allowedOrigins?: string[];
}

export interface MockServer {
  url: string;
  repository: string;
  /** What is wrong with the config but does not stop it: missing tools, properties without effect. */
  warnings: string[];
  faults: Faults;
  inspect: Inspect;
  seed: Seed;
  /** Queues an agent's next model rounds. Once they are used up, its own model answers again. */
  script(agent: string, rounds: ScriptedRound[]): void;
  /** Adds the recorded agent, in place of any of its name. It plays the recording back, with no model or real tool. */
  replay(recording: Recording): void;
  /** Keeps calls of a tool running until the hold is released. */
  holdTool(name: string): Hold;
  /** Resolves when no job, delivery or turn is outstanding. Held ones count, so release them first. */
  idle(): Promise<void>;
  /** Drops every connection and kills running turns, as a crash would. */
  crash(): Promise<void>;
  /** Crashes if still up, then comes back on the same port with the same data. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

export interface Credentials {
  email: string;
  password: string;
  displayName?: string;
}

export interface User {
  /** The user node's id, which messages carry as `sender_id`. */
  id: string;
  email: string;
  displayName: string;
  home: string;
}

export interface StoredNode {
  id: string;
  path: string;
  node_type: string;
  // biome-ignore lint/suspicious/noExplicitAny: schemaless JSON, whose shape depends on the node type
  properties: Record<string, any>;
  created_at: string;
  updated_at: string;
}

export interface ToolRun {
  conversationId: string;
  agent: string;
  tool: string;
  input: unknown;
  readOnly: boolean;
  /** The task that was in progress. */
  taskTitle?: string;
}

export interface AppliedPlanAction {
  conversationId: string;
  action: 'approve' | 'reject';
  planPath: string;
  actionId: string;
  feedback?: string;
}

export interface StoredPlan {
  path: string;
  title: string;
  status: string;
  tasks: { id: string; title: string; status: string }[];
}

/** What happened, from the backend's side. `email` defaults to the demo account. The logs need `faults: true`. */
export interface Inspect {
  /** Tools that really started, in order. Planning tools and refused calls are left out. */
  toolRuns(conversationId?: string): ToolRun[];
  /** Decisions that changed a plan, in order. */
  planActions(conversationId?: string): AppliedPlanAction[];
  statements(): { name: StatementName; bytes: number }[];
  refreshCount(): number;
  /** Empties the four logs above. */
  reset(): void;
  user(email?: string): User;
  conversations(email?: string): StoredNode[];
  /** The user's copy, in order of delivery. */
  messages(conversationId: string, email?: string): StoredNode[];
  /** The agent's plans, oldest first. */
  plans(conversationId: string, email?: string): StoredPlan[];
  notes(email?: string): StoredNode[];
  openStreams(): number;
  openSockets(): number;
}

export interface ConversationSeed {
  /** Default: `echo`. */
  agent?: string;
  id?: string;
  title?: string;
  email?: string;
  messages?: { role: 'user' | 'assistant'; text: string; finishReason?: string }[];
  /** A plan proposed after the messages; `true` for the one the agent's script proposes. It can really be approved. */
  plan?: PlanDraft | true;
  /** When the last message was written. Default: a minute ago, or now for a conversation with only a plan. */
  endedAt?: Date;
}

export interface SeededConversation {
  id: string;
  path: string;
  planPath?: string;
}

/** Writes data directly, without running a model. Open sockets hear of it as of any other write. */
export interface Seed {
  user(credentials: Credentials): User;
  conversation(seed: ConversationSeed): SeededConversation;
  /** Many at once, in one transaction. */
  conversations(seeds: ConversationSeed[]): SeededConversation[];
  /** A message row with exactly these properties, however malformed. Returns its path. */
  row(conversationId: string, properties: unknown, email?: string): string;
  /** An event on the conversation's open streams. A string is sent as it is, so it need not be JSON. */
  event(conversationId: string, event: object | string, email?: string): void;
}
