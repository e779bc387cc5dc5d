import type { Backend } from '../backend.ts';
import type { Faults } from './types.ts';

/** The fault interface of tests. `current` gives the backend since the last restart. */
export function faultControls(current: () => Backend, isEnabled: boolean): Faults {
  const backend = (): Backend => {
    if (!isEnabled) throw new Error('Faults are off. Start the mock with { faults: true }.');
    return current();
  };
  return {
    add: (fault) => backend().faults.add(fault),
    seed: (seed) => backend().faults.seed(seed),
    cutStreams: () => backend().streams.cut(() => true),
    stallStreams: () => backend().streams.stall(),
    cutSockets: () => backend().sockets.cut(() => true),
    stallSockets: () => backend().sockets.stall(),
    expireTokens() {
      backend().faults.tokensValidFrom = backend().clock.now();
    },
    revokeSessions: (email) => backend().sessions.revokeAll(backend().accounts.named(email).id),
    clear() {
      backend().faults.clear();
      backend().streams.cut((_, isStalled) => isStalled);
      backend().sockets.cut((_, isStalled) => isStalled);
    },
  };
}
