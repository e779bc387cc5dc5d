import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { WorkTool } from '../tools/tool.ts';
import { functionTool } from './function-tool.ts';
import { readNodeFile } from './node-file.ts';
import { agentPropertiesSchema, checkAt, nameSchema } from './schemas.ts';
import type { AgentConfig, FunctionSql } from './types.ts';

/** Agents and tools, each with the place that defines it. */
export interface Definitions {
  agents: { place: string; agent: AgentConfig }[];
  tools: { place: string; tool: WorkTool }[];
}

function nodeFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : nodeFilesIn(path);
    return /^\.node\.ya?ml$/.test(entry.name) ? [path] : [];
  });
}

/** Reads a folder laid out like the `functions` workspace. A node takes its name and path from its folder. */
export async function loadFolder(folder: string, place: string, sql: FunctionSql | undefined): Promise<Definitions> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${place}: There is no folder ${folder}.`);
  const found: Definitions = { agents: [], tools: [] };
  const files = nodeFilesIn(folder).sort();
  if (files.length === 0) throw new Error(`${place}: There is no .node.yaml anywhere in ${folder}.`);
  for (const file of files) {
    const node = readNodeFile(file);
    const name = (): string => checkAt(`${file}: The folder's name`, nameSchema, basename(dirname(file)));
    if (node.nodeType === 'raisin:AIAgent') {
      const { script: _, ...properties } = node.properties(agentPropertiesSchema);
      found.agents.push({ place: file, agent: { ...properties, name: name() } });
    } else if (node.nodeType === 'raisin:Function') {
      const path = `/${relative(folder, dirname(file)).split(sep).join('/') || name()}`;
      const tool = await functionTool(path, node, sql);
      if (tool) found.tools.push({ place: file, tool: { ...tool, name: name() } });
    } else if (/agent$|function$/i.test(node.nodeType)) {
      throw new Error(`${file}: node_type: Expected raisin:AIAgent or raisin:Function, not ${node.nodeType}`);
    }
  }
  return found;
}
