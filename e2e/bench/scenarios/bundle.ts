import { type AppName, OURS, type Scenario, startConsole } from '../harness/bench.ts';
import { LAST_MESSAGE, openChat, startChatApp } from '../harness/chat-apps.ts';
import { byTestId } from '../harness/paint.ts';
import { scriptsBeforePaint, scriptsToLoad } from '../harness/scripts.ts';

const PEERS: AppName[] = ['assistant-ui', 'assistant-ui + streamdown', 'AI SDK'];

export const bundle: Scenario = {
  once: true,
  rows: [
    { table: 'compared', name: 'js-home', unit: 'kB', factor: 2 },
    { table: 'compared', name: 'js-chat', unit: 'kB', factor: 1.5 },
    { table: 'compared', name: 'js-chat-settled', unit: 'kB', factor: 0 },
  ],
  async run(bench) {
    const messages = bench.workload.history(100);
    const { mock, url, newPage } = await startConsole(bench);
    const { id } = await mock.run((server, seed) => server.seed.conversation(seed), { messages });
    await mock.run((server) => server.seed.conversation({ agent: 'shift-planner', plan: true }));
    bench.record('js-home', await scriptsToLoad(await newPage(), url, { selector: byTestId('approval-row') }));
    bench.record('js-chat', await scriptsToLoad(await newPage(), `${url}#/chat/${id}`, LAST_MESSAGE));

    for (const name of [OURS, ...PEERS.filter(bench.includes)] as AppName[]) {
      const app = await startChatApp(bench, name, messages);
      const page = await app.newPage();
      const settled = await scriptsBeforePaint(page, () => openChat(page, app.url).then(() => ({ at: Infinity })));
      bench.record('js-chat-settled', settled, name);
      if (name === OURS) continue;
      // A peer has no queue: its chat is its first screen.
      const fresh = await app.newPage();
      const size = await scriptsBeforePaint(fresh, () => openChat(fresh, app.url));
      bench.record('js-home', size, name);
      bench.record('js-chat', size, name);
    }
  },
};
