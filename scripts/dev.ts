import { createServer } from 'vite';
import { run } from '../src/cli/run.ts';
import { serve } from '../src/cli/serve.ts';

// The command's own backend on a spare port, with Vite in front of it.
await run(async (command) => {
  const backend = await serve({ ...command, address: { ...command.address, port: 0 } });
  const proxy = { '^/(api/|auth/|sys/|config\\.json)': { target: backend.url, ws: true } };
  // Only the sources are served, since the mock's database lies in this folder too.
  const server = { ...command.address, strictPort: true, proxy, fs: { allow: ['index.html', 'src', 'node_modules'] } };
  const vite = await createServer({ server, optimizeDeps: { entries: 'index.html' } });
  await vite.listen();
  const { local = [], network = [] } = vite.resolvedUrls ?? {};
  return {
    ...backend,
    url: [...local, ...network].join(' and '),
    close: () => vite.close().then(backend.close),
  };
});
