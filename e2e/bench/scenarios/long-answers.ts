import { type AppName, OURS, type Row, type Scenario } from '../harness/bench.ts';
import { openChat, startChatApp } from '../harness/chat-apps.ts';
import { measureStream } from '../harness/stream.ts';
import { chunksOf, END_OF_ANSWER, type LONG_SHAPES } from '../workload.ts';

const DURATION_MS = 6000;

/** A 200 KB answer that is one block: streamed while typing, then opened from storage. */
export function longAnswer(shape: (typeof LONG_SHAPES)[number]): Scenario {
  const typing = `long-${shape}-typing`;
  const rows: Omit<Row, 'table'>[] = [
    { name: typing, unit: 'ms, p95', atMost: (of) => of(typing, 'floor') + 2 },
    { name: `long-${shape}-tasks`, unit: 'long tasks', atMost: 0 },
    { name: `long-${shape}-stream`, unit: 'ms' },
    { name: `long-${shape}-updates`, unit: 'a second', atLeast: 20 },
    { name: `long-${shape}-open`, unit: 'ms' },
  ];
  return {
    once: true,
    rows: rows.map((row) => ({ ...row, table: 'long' })),
    async run(bench) {
      const history = bench.workload.history(100);
      const answer = { text: chunksOf(bench.workload.longAnswer(shape), 3072), durationMs: DURATION_MS };
      for (const name of ([OURS, 'floor'] as AppName[]).filter(bench.includes)) {
        const app = await startChatApp(bench, name, history);
        const page = await app.newPage();
        await openChat(page, app.url);
        await app.scriptAnswer(answer);
        const result = await measureStream(page, DURATION_MS);
        await page.context().close();
        bench.record(typing, result.keyP95Ms, name);
        bench.record(`long-${shape}-tasks`, result.longTasks, name);
        bench.record(`long-${shape}-stream`, result.mainThreadMs, name);
        bench.record(`long-${shape}-updates`, result.updatesPerSecond, name);
        if (name !== OURS) continue;
        const later = await app.newPage();
        bench.record(`long-${shape}-open`, (await openChat(later, app.url, END_OF_ANSWER)).ms);
        await later.context().close();
      }
    },
  };
}
