import { startMock } from '../index.ts';

// Its demo tools take minutes, so that a kill finds one running.
const mock = await startMock({ dataDir: process.argv[2], chunkDelayMs: 10_000 });
mock.seed.conversation({ id: 'chat-1', agent: 'shift-planner', plan: true });
console.log(mock.url);
