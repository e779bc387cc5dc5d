import { setImmediate as nextTick } from 'node:timers/promises';
import { deliverLetter, type Letter } from '../agent/letters.ts';
import type { Backend } from '../backend.ts';
import { Lane } from '../faults/lane.ts';
import { type Invocation, recordFailure, runInvocation } from './functions.ts';
import { deliverOutboxMessage } from './outbox.ts';

export type Job =
  | { kind: 'outbox'; userId: string; path: string }
  | { kind: 'letter'; letter: Letter }
  | ({ kind: 'invoke' } & Invocation);

/** Background work. A job is stored with the write that asks for it and removed with its effect, so it happens once. */
export class Jobs {
  readonly #deliveries: Lane;
  private readonly backend: Backend;

  constructor(backend: Backend) {
    this.backend = backend;
    this.#deliveries = new Lane(backend.faults, 'delivery');
  }

  enqueue(job: Job): number {
    const { database } = this.backend;
    const seq = Number(database.run('INSERT INTO jobs (job) VALUES (?)', JSON.stringify(job)).lastInsertRowid);
    database.afterCommit(() => this.backend.track(this.#schedule(seq, job)));
    return seq;
  }

  resume(): void {
    const rows = this.backend.database.all<{ seq: number; job: string }>('SELECT * FROM jobs ORDER BY seq');
    for (const { seq, job } of rows) this.backend.track(this.#schedule(seq, JSON.parse(job)));
  }

  async #schedule(seq: number, job: Job): Promise<void> {
    const { faults } = this.backend;
    await nextTick();
    if (job.kind === 'invoke') {
      await faults.delay('delay-job');
      try {
        this.#commit(seq, () => runInvocation(this.backend, job));
      } catch (error) {
        this.#commit(seq, () => recordFailure(this.backend, job, error));
      }
      return;
    }
    const type = job.kind === 'letter' ? job.letter.type : 'user';
    await (faults.strike('drop-delivery', type)?.ended ?? faults.delay('delay-delivery', type));
    const deliver = (): void =>
      job.kind === 'letter'
        ? deliverLetter(this.backend, job.letter)
        : deliverOutboxMessage(this.backend, job.userId, job.path);
    await this.#deliveries.pass(() => this.#commit(seq, deliver), type);
  }

  #commit(seq: number, effect: () => void): void {
    const { database, alive } = this.backend;
    if (alive.aborted) return;
    database.transaction(() => {
      effect();
      database.run('DELETE FROM jobs WHERE seq = ?', seq);
    });
  }
}
