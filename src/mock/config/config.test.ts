import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadConfig, startScriptedEndpoint, z } from '../index.ts';
import { call, round } from '../test-support/agents.ts';
import { start, startSignedIn, tempFolder } from '../test-support/client.ts';

vi.setConfig({ testTimeout: 30_000 });

const AGENT = 'f/agents/a/.node.yaml';
const FUNCTION = 'f/lib/look/.node.yaml';
const FOLDERS = "export default { folders: ['f'] };";
const agentWith = (lines) => `node_type: raisin:AIAgent\nproperties:\n${lines}`;
const configOf = (files) => loadConfig(join(tempFolder({ 'c.ts': FOLDERS, ...files }), 'c.ts'));

describe('the example', () => {
  it('holds every snippet of the manual', () => {
    const squeeze = (text) => text.replace(/\s+/g, '');
    const manual = readFileSync('docs/agents-and-tools.md', 'utf8');
    const snippets = [...manual.matchAll(/```(?:ts|js|yaml)\n(?:\/\/|#) (\S+)\n(.*?)```/gs)];
    expect(snippets).toHaveLength(manual.match(/```(ts|js|yaml)\n/g).length);
    for (const [, file, snippet] of snippets) {
      expect(squeeze(readFileSync(join('examples/bookshop', file), 'utf8'))).toContain(squeeze(snippet));
    }
  });

  it('plans, waits, and then runs its own tools', async () => {
    const { mock, client } = await startSignedIn({
      config: await loadConfig('examples/bookshop/countersign.config.ts'),
    });
    expect(mock.warnings).toEqual([]);
    expect((await client.sql('agents')).map(({ name }) => name)).toEqual(['buyer', 'stock-keeper']);
    const chat = client.chat('buyer');
    await chat.say('What is low?');
    expect((await chat.answer()).content).toBe('- Middlemarch: 1\n- Moby-Dick: 0');
    await chat.say('Plan a restock');
    await chat.decide('approve');
    expect((await chat.answer()).content).toContain('Order 2 is for 5 copies of Middlemarch.');
  });

  it('sends its YAML agent to the provider', async () => {
    const endpoint = await startScriptedEndpoint({
      script: ({ tools }) => ({ text: tools.map(({ name }) => name).join() }),
    });
    vi.stubEnv('MODEL_URL', endpoint.url);
    onTestFinished(() => vi.unstubAllEnvs() && endpoint.close());
    const { client } = await startSignedIn({ config: await loadConfig('examples/bookshop/countersign.config.ts') });
    const chat = client.chat('stock-keeper');
    await chat.say('Hello');
    expect((await chat.answer()).content).toBe('create-plan,update-task,list-stock,orders_place');
  });
});

it('loads files as Windows saves them, and runs a plain function with its context and no sql', async () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const config = await configOf({
    'c.ts': windows(`// A comment\n${FOLDERS}`),
    [AGENT]: windows(
      agentWith('  # A comment\n  rules:\n  system_prompt: |\n    One\n    Two\n  tools: [/lib/look]\n'),
    ),
    [FUNCTION]: windows('node_type: raisin:Function\n'),
    'f/lib/look/index.js': windows(
      "async function handler(input) {\n return [input.__raisin_context.agent_name, raisin.sql.query('x'), raisin.sql.execute('x')] } // End",
    ),
  });
  const { mock, client } = await startSignedIn({ config });
  expect((await client.sql('agents'))[0].properties.system_prompt).toBe('One\nTwo\n');
  mock.script('a', [round(call('look'))]);
  const chat = client.chat('a');
  await chat.say('Go');
  expect((await chat.results())[0].result).toEqual(['a', { error: expect.stringContaining('no `sql`'), rows: [] }, -1]);
});

it('warns of what has no effect or is missing, and shows the console no unknown property', async () => {
  const agent = { name: 'a', api_key: 'secret', auto_compact: true, tools: ['run-log.recent'], script: () => ({}) };
  const { mock, client } = await startSignedIn({ config: { agents: [agent] } });
  expect(mock.warnings.join('\n')).toMatch(
    /`api_key` has no effect.*`auto_compact` has no effect.*run-log.recent, which does not exist/s,
  );
  const [{ properties }] = await client.sql('agents');
  expect(JSON.stringify(properties)).not.toContain('secret');
  expect(properties.tools).toEqual(['/lib/run-log/run_log_recent']);
  expect(await client.sql('tools', { [properties.tools[0]]: 1, '/lib/raisin/ai/add-task': 1 })).toMatchObject([
    { name: 'add-task', properties: { category: 'planning', input_schema: { required: ['title'] } } },
  ]);
});

it.each([
  [{ 'c.ts': 'const a = 1;\nexport default { a b };' }, /c\.ts:2: .*Unexpected token/],
  [{ 'c.ts': "\n\nthrow new Error('Boom');" }, /c\.ts:3: Boom/],
  [{ 'c.ts': 'export const a = 1;' }, /c\.ts: There is no default export/],
  [{ 'c.ts': 'export default { agent: [] };' }, /c\.ts: Unrecognized key: "agent"/],
  [
    { 'c.ts': "export default { agents: [{ name: 'a', execution_mode: 'auto' }] };" },
    /c\.ts: agents\[0\]\.execution_mode: .*step_by_step/,
  ],
  [{ [AGENT]: '# Nothing yet' }, /a\/\.node\.yaml:1:1: Expected `node_type:`/],
  [{}, /c\.ts: folders\[0\]: There is no folder/],
  [{ [AGENT]: agentWith('  title: A\n  temperature: warm\n') }, /a\/\.node\.yaml:4:16: temperature: .*number/],
  [{ [AGENT]: agentWith('  title: A\n  title: B\n') }, /a\/\.node\.yaml:4:3: Map keys must be unique/],
  [{ [AGENT]: agentWith('  provider: groq\n') }, /a\/\.node\.yaml: The provider "groq" is not in/],
  [{ [AGENT]: Buffer.from(`\ufeff${agentWith('')}`, 'utf16le') }, /a\/\.node\.yaml: It is not UTF-8/],
  [{ [FUNCTION]: 'node_type: raisin:Function' }, /index\.js: There is no such file/],
  [
    { [FUNCTION]: 'node_type: raisin:Function', 'f/lib/look/index.js': 'function run() {}' },
    /index\.js: It defines no function named handler/,
  ],
])('refuses a bad file with the place and the cause: %$', async (files, expected) => {
  await expect(configOf(files).then((config) => start({ config }))).rejects.toThrow(expected);
});

it.each([
  [[{ name: 'Look-Up' }], /plugins\.p: The tool "Look-Up": name: Expected at most 40/],
  [[{}, {}], /plugins\.p: There already is a tool p_look/],
  [[{ inputSchema: { type: 'object' } }], /inputSchema: Expected a zod 4 schema/],
])('refuses a bad registerTool: %$', async (tools, expected) => {
  const good = { name: 'look', description: 'Looks', inputSchema: z.object({}), execute: () => 1 };
  const plugin = (server) => tools.map((tool) => server.registerTool({ ...good, ...tool }));
  await expect(start({ config: { plugins: { p: plugin } } })).rejects.toThrow(expected);
});
