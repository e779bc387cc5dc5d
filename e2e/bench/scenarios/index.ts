import type { Scenario } from '../harness/bench.ts';
import { LONG_SHAPES } from '../workload.ts';
import { approve, decisionLog, inspector, planDiff, toolResult } from './actions.ts';
import { bundle } from './bundle.ts';
import { conversation } from './conversation.ts';
import { endurance, turnBytes } from './endurance.ts';
import { longAnswer } from './long-answers.ts';
import { mockStart, mockStreams } from './mock.ts';
import { queue } from './queue.ts';
import { store } from './store.ts';

export const SCENARIOS: Scenario[] = [
  bundle,
  conversation(100, { open: 0, heap: 0, stream: 2 }),
  conversation(1000, { open: 4, heap: 3, stream: 3 }),
  conversation(5000, { open: 12, heap: 10, stream: 4 }),
  ...LONG_SHAPES.map(longAnswer),
  store,
  turnBytes,
  endurance,
  queue(2000),
  queue(20_000),
  approve,
  ...[5, 500].map(planDiff),
  ...[50, 2000].map(decisionLog),
  ...[500, 50_000].map(inspector),
  ...[1, 5000].map(toolResult),
  mockStart,
  mockStreams,
];
