import { type Row, type Scenario, startClient, startMockProcess } from '../harness/bench.ts';

const SIZES = [100, 5000, 50_000];

export const store: Scenario = {
  once: true,
  rows: SIZES.map(
    (size): Row => ({
      table: 'growth',
      name: `store-chunk-${size}`,
      unit: 'µs',
      atMost: size > 100 ? (of) => of('store-chunk-100') * 1.5 : undefined,
    }),
  ),
  async run(bench) {
    const { mock, url } = await startMockProcess(bench);
    for (const size of SIZES) {
      const messages = bench.workload.history(size);
      const { path } = await mock.run((server, seed) => server.seed.conversation(seed), { messages });
      // The real turn stays open and silent while the store is fed.
      await mock.run((server) => server.script('echo', [{ text: ['Done.'], durationMs: 60_000 }]));
      const client = await startClient(bench);
      bench.record(`store-chunk-${size}`, await client.run((it, task) => it.chunkCost(task), { url, path, size }));
    }
  },
};
