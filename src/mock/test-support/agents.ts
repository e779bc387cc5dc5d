import { PLANNING_TOOL_PATHS, z } from '../index.ts';
import { startSignedIn } from './client.ts';

export const call = (name, args = {}) => ({ name, arguments: args });
export const task = (number, status) => call('update-task', { task_id: number, status });
export const plan = (...titles) => call('create-plan', { title: 'A plan', tasks: titles.map((title) => ({ title })) });
export const round = (...toolCalls) => ({ toolCalls });

/** A chat with an agent "a", whose tools are `t_<name>`. */
export async function chatWithTools(tools, agent = {}, config = {}) {
  const plugin = (server) => {
    for (const [name, tool] of Object.entries(tools)) {
      const definition = typeof tool === 'function' ? { execute: tool } : tool;
      server.registerTool({ name, description: name, inputSchema: z.object({}), ...definition });
    }
  };
  const listed = [...PLANNING_TOOL_PATHS, ...Object.keys(tools).map((name) => `t.${name}`)];
  const agents = [
    { name: 'a', task_creation_enabled: true, tools: listed, script: () => ({ text: 'Done.' }), ...agent },
  ];
  const { mock, client } = await startSignedIn({ config: { plugins: { t: plugin }, agents, ...config } });
  return { mock, client, chat: client.chat('a'), script: (...rounds) => mock.script('a', rounds) };
}
