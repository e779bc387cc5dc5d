import { randomUUID } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { messageOf } from '../../raisin/errors.ts';
import type { Backend } from '../backend.ts';
import type { Properties } from '../storage/nodes.ts';
import { Chat } from './chat.ts';
import { endEarly } from './endings.ts';
import { Gate } from './gate.ts';
import { type Ending, runTurn } from './turn.ts';

interface Prompt {
  text: string;
  /** Further properties of the message in the agent's copy. */
  properties: Properties;
  /** When it was written. Default: now. */
  askedAt?: string;
}

interface Row {
  seq: number;
  chat: string;
  started: number;
  input: string;
}

type Input = Required<Prompt> & { userId: string; isStopped?: boolean };

const INTERRUPTED =
  'Error: The backend stopped during this turn. Nothing was repeated. Check any tool call that was running before you retry.';

/** Runs each conversation's turns one after another. A waiting turn survives a crash; a started one ends visibly. */
export class Turns {
  readonly #running = new Map<string, { userId: string; controller?: AbortController }>();
  private readonly backend: Backend;

  constructor(backend: Backend) {
    this.backend = backend;
    backend.alive.addEventListener('abort', () => {
      for (const { controller } of this.#running.values()) controller?.abort();
    });
  }

  enqueue(chat: Chat, { askedAt = this.backend.clock.now(), ...prompt }: Prompt): void {
    const { database } = this.backend;
    const input: Input = { ...prompt, askedAt, userId: chat.user.id };
    database.run('INSERT INTO turns (chat, started, input) VALUES (?, 0, ?)', chat.path, JSON.stringify(input));
    // As on the server, a message that has to wait is answered with the clean-up signal.
    if (this.#running.get(chat.path)?.controller) chat.done('', 'error');
    database.afterCommit(() => this.#start(chat));
  }

  /** Stops the running turn and those that wait behind it. Says whether one was running. */
  stop(chatPath: string, userId: string): boolean {
    const running = this.#running.get(chatPath);
    const controller = running?.userId === userId ? running.controller : undefined;
    if (!controller) return false;
    const { database } = this.backend;
    for (const { seq, input } of database.all<Row>('SELECT * FROM turns WHERE chat = ? AND started = 0', chatPath)) {
      const stopped: Input = { ...JSON.parse(input), isStopped: true };
      database.run('UPDATE turns SET input = ? WHERE seq = ?', JSON.stringify(stopped), seq);
    }
    database.afterCommit(() => controller.abort(new Error('The turn was stopped.')));
    return true;
  }

  resume(): void {
    for (const row of this.backend.database.all<Row>('SELECT * FROM turns ORDER BY seq')) {
      const chat = Chat.at(this.backend, (JSON.parse(row.input) as Input).userId, row.chat);
      if (row.started) this.#end(row, () => endEarly(chat, INTERRUPTED, 'error'));
      else this.#start(chat);
    }
  }

  #start(chat: Chat): void {
    if (this.#running.has(chat.path)) return;
    this.#running.set(chat.path, { userId: chat.user.id });
    this.backend.track(this.#drain(chat));
  }

  async #drain(chat: Chat): Promise<void> {
    const { database, alive } = this.backend;
    try {
      for (;;) {
        await nextTick();
        const row =
          !alive.aborted && database.get<Row>('SELECT * FROM turns WHERE chat = ? ORDER BY seq LIMIT 1', chat.path);
        if (!row) return;
        const controller = new AbortController();
        this.#running.set(chat.path, { userId: chat.user.id, controller });
        const ending = await this.#run(chat, row, controller.signal);
        this.#running.set(chat.path, { userId: chat.user.id });
        if (!alive.aborted) this.#end(row, ending);
      }
    } finally {
      this.#running.delete(chat.path);
    }
  }

  async #run(chat: Chat, row: Row, signal: AbortSignal): Promise<Ending> {
    const { database, registry } = this.backend;
    const { text, properties, askedAt, isStopped }: Input = JSON.parse(row.input);
    const runId = randomUUID();
    const endStopped: Ending = () => endEarly(chat, 'Stopped at your request.', 'stopped');
    try {
      database.transaction(() => {
        database.run('UPDATE turns SET started = 1 WHERE seq = ?', row.seq);
        chat.addMessage('user', text, properties);
        chat.nodes.update(chat.userPath, { active_agent_run_id: runId });
      });
      if (isStopped) return endStopped;
      chat.log('info', `Turn started in ${chat.mode} mode`);
      return await runTurn(
        { chat, gate: new Gate(chat, askedAt), tools: registry.toolsOf(chat.agent), runId, signal },
        text,
      );
    } catch (error) {
      if (signal.aborted) return endStopped;
      chat.log('error', messageOf(error));
      return () => endEarly(chat, `Error: ${messageOf(error)}`, 'error');
    }
  }

  #end({ seq }: Row, ending: Ending): void {
    const { database } = this.backend;
    database.transaction(() => {
      ending();
      database.run('DELETE FROM turns WHERE seq = ?', seq);
    });
  }
}
