import { type Row, type Scenario, startConsole } from '../harness/bench.ts';
import { settle } from '../harness/chat-apps.ts';
import { percentile } from '../harness/meter.ts';
import { byTestId, click, type Paint, timeToLoad, timeToPaint, whenPainted } from '../harness/paint.ts';

const BASE = 2000;
const ROW = byTestId('approval-row');
const HOUR_MS = 3_600_000;

const title = (index: number): string => `Number ${String(index).padStart(5, '0')}`;

/** The queue and the conversation list, with a plan waiting in a quarter of the conversations. */
export function queue(size: number): Scenario {
  const linear = (name: string, atMost?: number): Pick<Row, 'name' | 'atMost'> => ({
    name: `${name}-${size}`,
    atMost: size === BASE ? atMost : (of) => (of(`${name}-${BASE}`) * size) / BASE,
  });
  return {
    rows: [
      { table: 'queue', unit: 'ms', ...linear('queue-open', 500) },
      { table: 'queue', unit: 'requests', name: `queue-requests-${size}` },
      { table: 'queue', unit: 'kB', ...linear('queue-bytes') },
      { table: 'queue', unit: 'frames', name: `queue-key-frames-${size}`, atMost: 1 },
      { table: 'queue', unit: 'ms, p95', name: `queue-key-${size}` },
      { table: 'queue', unit: 'ms', ...linear('queue-filter') },
      { table: 'queue', unit: 'ms', name: `queue-arrival-${size}`, atMost: 250 },
      { table: 'actions', unit: 'ms', ...linear('conversations-open') },
      { table: 'actions', unit: 'ms', ...linear('search') },
    ],
    async run(bench) {
      const { workload } = bench;
      const { mock, url, newPage } = await startConsole(bench);
      const seeds = Array.from({ length: size }, (_, index) => ({
        agent: 'shift-planner',
        title: `${title(index)} ${workload.words(3)}`,
        messages: [{ role: 'user' as const, text: workload.words(12) }],
        plan: index % 4 === 0 ? { ...workload.plan(4), title: title(index) } : undefined,
        endedAt: new Date(Date.now() - HOUR_MS - (size - index) * 1000),
      }));
      await mock.run((server, all) => void server.seed.conversations(all), seeds);
      await mock.run((server) => server.inspect.reset());
      const record = (row: string, value: number): void => bench.record(`${row}-${size}`, value);

      const page = await newPage();
      record('queue-open', (await timeToLoad(page, url, { selector: ROW, text: title(0) })).ms);
      await settle(page);
      const requests = await mock.run((server) => server.inspect.statements());
      record('queue-requests', requests.length);
      record('queue-bytes', requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1000);

      const moves: Paint[] = [];
      for (let step = 1; step <= 20; step++) {
        const sight = { selector: byTestId('plan-card'), text: title(step * 4) };
        moves.push(await timeToPaint(page, sight, () => page.keyboard.press('j')));
        await page.waitForTimeout(105);
      }
      record('queue-key-frames', Math.max(...moves.map(({ frames }) => frames)));
      record(
        'queue-key',
        percentile(
          moves.map(({ ms }) => ms),
          0.95,
        ),
      );

      // The filter also brings the end of the queue, where a new plan lands, into view.
      const text = title(size - 4);
      await page.keyboard.press('/');
      record(
        'queue-filter',
        (await timeToPaint(page, { selector: ROW, text }, () => page.keyboard.insertText(text))).ms,
      );
      await settle(page);
      const arrival = { agent: 'shift-planner', plan: { ...workload.plan(4), title: `${text} Again` } };
      let storedAt = 0;
      const paintedAt = await whenPainted(page, { selector: ROW, text: arrival.plan.title }, async () => {
        storedAt = await mock.run((server, seed) => server.seed.conversation(seed) && Date.now(), arrival);
      });
      record('queue-arrival', paintedAt - storedAt);

      const list = { selector: byTestId('conversation-row'), text: title(size - 1) };
      record('conversations-open', (await timeToPaint(page, list, () => click(page, 'nav a[href="#/chats"]'))).ms);
      await page.getByLabel('Search conversations').focus();
      await settle(page);
      record(
        'search',
        (await timeToPaint(page, { ...list, text: title(1) }, () => page.keyboard.insertText(title(1)))).ms,
      );
    },
  };
}
