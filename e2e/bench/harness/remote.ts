import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Servers in another process, so that their work and pacing do not depend on the measuring script. */
export interface Remote<Subject> {
  /** Like `page.evaluate`: the function runs over there, and sees only its arguments. */
  run<Result, Argument = undefined>(
    task: (subject: Subject, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>>;
  stop(): void;
}

interface Reply {
  id: number;
  result?: unknown;
  error?: Error;
}

export async function startRemote<Subject>(entry: URL): Promise<Remote<Subject>> {
  const child = fork(entry, { serialization: 'advanced' });
  const exit = once(child, 'exit').then(([code]) => Promise.reject(new Error(`${entry} ended with code ${code}.`)));
  await Promise.race([once(child, 'message'), exit]);
  const waiting = new Map<number, (reply: Reply) => void>();
  child.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
  return {
    async run(task, argument) {
      const id = waiting.size;
      child.send({ id, source: String(task), argument });
      const { result, error } = await Promise.race([new Promise<Reply>((resolve) => waiting.set(id, resolve)), exit]);
      if (error) throw error;
      return result as never;
    },
    stop: () => child.kill(),
  };
}

/** The other end, called by the entry file. */
export function serveRemote(subject: unknown): void {
  process.on('message', async ({ id, source, argument }: { id: number; source: string; argument: unknown }) => {
    try {
      process.send?.({ id, result: await new Function(`return ${source}`)()(subject, argument) });
    } catch (error) {
      process.send?.({ id, error });
    }
  });
  process.on('disconnect', () => process.exit());
  process.send?.('ready');
}
