import { dirname, resolve } from 'node:path';
import { messageOf } from '../../raisin/errors.ts';
import { DEMO_AGENTS, demoTools } from '../demo/agents.ts';
import { workTool } from '../tools/tool.ts';
import type { Definitions } from './folders.ts';
import { Registry, toolPathOf } from './registry.ts';
import { reviewAgent } from './review.ts';
import { checkAt, configSchema, toolSchema } from './schemas.ts';
import type { MockConfig } from './types.ts';

async function pluginTools({ plugins = {} }: MockConfig, source: string): Promise<Definitions['tools']> {
  const tools: Definitions['tools'] = [];
  for (const [id, plugin] of Object.entries(plugins)) {
    const place = `${source}: plugins.${id}`;
    try {
      await plugin({
        registerTool(definition) {
          checkAt(`The tool "${definition?.name}"`, toolSchema, definition);
          const tool = workTool(toolPathOf(`${id}.${definition.name}`), {
            ...definition,
            title: definition.title ?? definition.name,
          });
          if (tool.parameters.type !== 'object')
            throw new Error(`The tool "${definition.name}": inputSchema must be a z.object()`);
          tools.push({ place, tool });
        },
      });
    } catch (cause) {
      throw new Error(`${place}: ${messageOf(cause)}`, { cause });
    }
  }
  return tools;
}

async function gather(config: MockConfig, source: string): Promise<Definitions> {
  const agents = (config.agents ?? []).map((agent, index) => ({ place: `${source}: agents[${index}]`, agent }));
  const tools = await pluginTools(config, source);
  for (const [index, folder] of (config.folders ?? []).entries()) {
    // Loaded on first use, as most starts read no YAML.
    const { loadFolder } = await import('./folders.ts');
    const found = await loadFolder(
      resolve(dirname(config.file ?? '.'), folder),
      `${source}: folders[${index}]`,
      config.sql,
    );
    agents.push(...found.agents);
    tools.push(...found.tools);
  }
  return { agents, tools };
}

/** Checks a config and loads what it names. What cannot work is thrown, and what may surprise is a warning. */
export async function buildRegistry(
  given: MockConfig,
  pacing: { chunkDelayMs: number },
): Promise<{ registry: Registry; warnings: string[] }> {
  const source = given.file ?? 'The config';
  const config = checkAt(source, configSchema, given) as MockConfig;
  const { agents, tools } = await gather(config, source);
  const registry = new Registry(config);
  if (config.demoAgents ?? agents.length === 0) {
    for (const tool of demoTools(pacing)) registry.tools.set(tool.path, tool);
    for (const agent of DEMO_AGENTS) registry.setAgent(agent);
  }
  for (const { place, tool } of tools) {
    if (registry.tools.has(tool.path))
      throw new Error(`${place}: There already is a tool ${tool.name} at ${tool.path}.`);
    registry.tools.set(tool.path, tool);
  }
  const warnings = agents.flatMap(({ place, agent }) => {
    if (registry.agents.has(agent.name)) throw new Error(`${place}: There already is an agent named ${agent.name}.`);
    registry.setAgent(agent);
    try {
      return reviewAgent(registry, agent).map((warning) => `${place}: ${warning}`);
    } catch (cause) {
      throw new Error(`${place}: ${messageOf(cause)}`, { cause });
    }
  });
  return { registry, warnings };
}
