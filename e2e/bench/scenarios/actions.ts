import type { Page } from '@playwright/test';
import type { DecisionIntent } from '../../../src/domain/note.ts';
import { type Row, type Scenario, startClient, startConsole } from '../harness/bench.ts';
import { settle } from '../harness/chat-apps.ts';
import { byTestId, click, timeToLoad, timeToPaint } from '../harness/paint.ts';
import { sendTurn } from '../harness/stream.ts';
import { END_OF_ANSWER } from '../workload.ts';

const agent = 'shift-planner';
/** A plan's buttons ignore input for a moment after it appears. */
const READING_MS = 1000;

const timed = (...names: string[]): Row[] => names.map((name) => ({ table: 'actions', name, unit: 'ms' }));

export const approve: Scenario = {
  rows: [{ table: 'actions', name: 'approve-frames', unit: 'frames', atMost: 1 }, ...timed('approve')],
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const seed = { agent, messages: bench.workload.history(100), plan: bench.workload.plan(5) };
    const { id } = await mock.run((server, value) => server.seed.conversation(value), seed);
    const page = await newPage();
    await timeToLoad(page, `${url}#/chat/${id}`, { selector: byTestId('plan-approve') });
    await page.waitForTimeout(READING_MS);
    const sight = { selector: `${byTestId('plan-card')}[data-decision]` };
    const { frames, ms } = await timeToPaint(page, sight, () => click(page, byTestId('plan-approve')));
    bench.record('approve-frames', frames);
    bench.record('approve', ms);
  },
};

/** Selecting a revision in which a third of the tasks are reworded, a fifth removed and a fifth moved. */
export const planDiff = (tasks: number): Scenario => ({
  rows: timed(`plan-diff-${tasks}`),
  async run(bench) {
    const { workload } = bench;
    const { mock, url, newPage } = await startConsole(bench);
    const plan = workload.plan(tasks);
    const reworded = plan.tasks.map((task, index) =>
      index % 3 === 0 ? { ...task, title: `${task.title} ${workload.words(2)}` } : task,
    );
    const moved = reworded.filter((_, index) => index % 5 === 4);
    const revision = { ...plan, tasks: [...moved, ...reworded.filter((_, index) => index % 5 < 3)] };
    const round = { toolCalls: [{ name: 'create-plan', arguments: revision }] };
    await mock.run((server, value) => server.script('shift-planner', [value]), round);
    const seeds = [workload.plan(3), plan].map((draft) => ({ agent, plan: draft }));
    const [, rejected] = await mock.run((server, all) => server.seed.conversations(all), seeds);

    const setUp = await newPage();
    await setUp.goto(`${url}#/chat/${rejected?.id}`);
    await setUp.getByTestId('plan-reject').click();
    await setUp.getByTestId('plan-reject-confirm').click();
    await setUp.getByTestId('plan-diff').waitFor();
    await setUp.context().close();

    const page = await newPage();
    await timeToLoad(page, url, { selector: byTestId('plan-card') });
    await settle(page);
    const { ms } = await timeToPaint(page, { selector: byTestId('plan-diff') }, () => page.keyboard.press('j'));
    bench.record(`plan-diff-${tasks}`, ms);
  },
});

async function timeDownload(page: Page, name: string): Promise<number> {
  const button = await page.getByRole('button', { name }).last().elementHandle();
  const started = page.waitForEvent('download');
  const start = performance.now();
  await button?.evaluate((element: HTMLElement) => element.click());
  await started;
  return performance.now() - start;
}

export const decisionLog = (size: number): Scenario => ({
  rows: timed(`decisions-open-${size}`, `export-csv-${size}`, `export-json-${size}`),
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const plan = bench.workload.plan(5);
    // Finished copies of one real card, each with the note that the console would have written.
    const notes = await mock.run(
      (server, { seed, count }) => {
        const { id, path: conversationPath } = server.seed.conversation(seed);
        const card = server.inspect.messages(id).at(-1)?.properties;
        for (let index = 0; index < count; index++) {
          const plan_path = `${card?.data.plan_path}-${index}`;
          server.seed.row(id, { ...card, data: { ...card?.data, plan_path, status: 'completed' } });
        }
        return server.inspect
          .messages(id)
          .slice(-count)
          .map(
            ({ id: cardId, properties: { data } }): DecisionIntent => ({
              kind: 'decision',
              action: 'approve',
              attempt: 1,
              actionId: cardId,
              decidedBy: 'Demo',
              conversationPath,
              cardId,
              planPath: data.plan_path,
              seen: { title: data.title, description: '', tasks: data.tasks },
            }),
          );
      },
      { seed: { agent, plan }, count: size },
    );
    await (await startClient(bench)).run((client, task) => client.addNotes(task), { url, notes });

    const page = await newPage();
    await timeToLoad(page, `${url}#/chats`, { selector: byTestId('conversation-row') });
    await settle(page);
    const open = (): Promise<void> => click(page, 'nav a[href="#/decisions"]');
    bench.record(`decisions-open-${size}`, (await timeToPaint(page, { selector: byTestId('decision-row') }, open)).ms);
    await page.getByText(new RegExp(`^${size.toLocaleString('en').replace(',', ',?')} records$`)).waitFor();
    bench.record(`export-csv-${size}`, await timeDownload(page, 'Export CSV'));
    bench.record(`export-json-${size}`, await timeDownload(page, 'Export JSON'));
  },
});

export const inspector = (events: number): Scenario => ({
  rows: timed(`inspector-open-${events}`, `inspector-filter-${events}`),
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const text = [...Array.from({ length: events - 1 }, () => `${bench.workload.words(1)} `), END_OF_ANSWER];
    await mock.run((server, round) => server.script('echo', [round]), { text, durationMs: events / 20 });
    const page = await newPage();
    await timeToLoad(page, `${url}#/test/echo`, { selector: 'textarea' });
    await sendTurn(page, 'Go', END_OF_ANSWER);
    await settle(page);
    const row = { selector: byTestId('event-row') };
    const open = (): Promise<void> => page.getByRole('tab', { name: 'Events' }).dispatchEvent('click');
    bench.record(`inspector-open-${events}`, (await timeToPaint(page, row, open)).ms);
    const shown = Number.parseInt(await page.getByTestId('event-count').innerText(), 10);
    if (shown < events) throw new Error(`The inspector holds ${shown} of ${events} events.`);
    await page.getByLabel('Filter events').focus();
    const filter = (): Promise<void> => page.keyboard.insertText(END_OF_ANSWER);
    bench.record(`inspector-filter-${events}`, (await timeToPaint(page, { ...row, text: END_OF_ANSWER }, filter)).ms);
  },
});

export const toolResult = (kilobytes: number): Scenario => ({
  rows: timed(`tool-result-${kilobytes}kb`),
  async run(bench) {
    const { mock, url, newPage } = await startConsole(bench);
    const note = (): string => bench.workload.words(30).slice(0, 80);
    const result = { firstKey: Array.from({ length: kilobytes * 10 }, (_, id) => ({ id, note: note() })) };
    const rounds = [{ toolCalls: [{ name: 'report', outcome: { result } }] }, { text: END_OF_ANSWER }];
    await mock.run((server, all) => server.script('echo', all), rounds);
    const page = await newPage();
    await timeToLoad(page, `${url}#/new/echo`, { selector: 'textarea' });
    await sendTurn(page, 'Go', END_OF_ANSWER);
    await settle(page);
    const call = byTestId('tool-call');
    const open = (): Promise<void> => click(page, `${call} [aria-expanded=false]`);
    bench.record(
      `tool-result-${kilobytes}kb`,
      (await timeToPaint(page, { selector: call, text: 'firstKey' }, open)).ms,
    );
  },
});
