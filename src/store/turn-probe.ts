import type { Instant } from '../domain/time.ts';
import { isRunning } from '../domain/turn.ts';
import type { Database } from './database.ts';

// Other modes end with a delivered message; they are asked about only in case that never comes.
const FIRST_ROUND_WITHOUT_PAUSES = 4;
const LAST_DOUBLING = 7;

interface Probe {
  activeAt: Instant;
  round: number;
  dueAt: number;
}

/**
 * Nothing tells the user's side that a step has paused. So while a plan runs, this asks the agent's side,
 * less and less often after each sign of life, and for all such plans in one request.
 */
export function startTurnProbe(db: Database, ask: (paths: string[]) => Promise<void>): void {
  const { now, timings } = db.environment;
  const probes = new Map<string, Probe>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  const plan = (path: string, activeAt: Instant, round: number): void => {
    const isRecent = db.serverNow() - activeAt < timings.probeWindow * 1000;
    if (isRecent)
      probes.set(path, { activeAt, round, dueAt: now() + (timings.retry / 2) * 2 ** Math.min(round, LAST_DOUBLING) });
    else probes.delete(path);
  };

  const schedule = (): void => {
    clearTimeout(timer);
    if (probes.size === 0 || db.closed.aborted) return;
    timer = setTimeout(askDue, Math.min(...[...probes.values()].map((probe) => probe.dueAt)) - now());
  };

  const askDue = (): void => {
    const due = [...probes].filter(([, probe]) => probe.dueAt <= now() + timings.retry / 2);
    for (const [path, probe] of due) plan(path, probe.activeAt, probe.round + 1);
    schedule();
    // A failure here is the connection's, which the sync module reports and recovers from.
    ask(due.map(([path]) => path)).catch(() => undefined);
  };

  db.plans.state.subscribe(({ changed }) => {
    for (const path of changed) {
      const { plans, turn } = db.plans.work(path);
      const running = plans.find((candidate) => candidate.phase?.name === 'running');
      if (!running || !isRunning(turn)) probes.delete(path);
      else if (probes.get(path)?.activeAt !== turn.activeAt) {
        plan(path, turn.activeAt, (running.mode ?? 'step_by_step') === 'step_by_step' ? 0 : FIRST_ROUND_WITHOUT_PAUSES);
      }
    }
    schedule();
  });
  db.closed.addEventListener('abort', schedule);
}
