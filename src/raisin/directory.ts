import * as v from 'valibot';
import { type Agent, EXECUTION_MODES, type Tool, type ToolTrial } from '../domain/agent.ts';
import type { Person } from '../domain/conversation.ts';
import { nodeName } from '../domain/paths.ts';
import type { ConsoleConfig } from './config.ts';
import { encodePaths } from './cursors.ts';
import { ignoring } from './errors.ts';
import { asJson, asList, asNumber, asObject, asOneOf, asText, asTexts, parseNodes } from './parse-node.ts';
import type { Sql } from './sql.ts';

const TOOL_TRIAL_TIMEOUT_MS = 300_000;

const trialReply = v.object({
  result: v.optional(v.unknown()),
  error: v.optional(v.string()),
  durationMs: v.number(),
  progress: v.array(v.string()),
});

function parseAgent(row: unknown): Agent[] {
  const path = asText(asObject(row).path);
  if (!path) return [];
  const properties = asObject(asObject(row).properties);
  const name = nodeName(path);
  const agent: Agent = {
    name,
    title: asText(properties.title) || name,
    description: asText(properties.description),
    mode: asOneOf(EXECUTION_MODES, properties.execution_mode),
    isScripted: properties.provider === 'scripted',
    starterPrompts: asTexts(properties.starter_prompts),
    toolPaths: asList(properties.tools).flatMap((tool) => asText(tool) ?? asText(asObject(tool)['raisin:path']) ?? []),
    tokenBudget: asNumber(properties.max_conversation_tokens),
    properties,
  };
  return [agent];
}

/** The agents on the server, then those that only config.json names. The server's word on a mode wins. */
export async function listAgents(sql: Sql, configured: ConsoleConfig['agents']): Promise<Agent[]> {
  const rows = (await sql.run('agents').catch(ignoring('denied', 'not-found'))) ?? [];
  const agents = new Map(rows.flatMap(parseAgent).map((agent) => [agent.name, agent]));
  for (const { name, title = name, mode } of configured) {
    const listed = agents.get(name) ?? {
      name,
      title,
      isScripted: false,
      starterPrompts: [],
      toolPaths: [],
      properties: {},
    };
    agents.set(name, { ...listed, mode: agents.get(name)?.mode ?? mode });
  }
  return [...agents.values()].sort((a, b) => (a.title.toLowerCase() < b.title.toLowerCase() ? -1 : 1));
}

/** One entry for each path that the agent lists, whether or not the server has such a tool. */
export async function listTools(sql: Sql, paths: readonly string[]): Promise<Tool[]> {
  const rows = paths.length > 0 ? await sql.run('tools', [encodePaths(paths)]) : [];
  const found = new Map(rows.map(asObject).map((row) => [row.path, asObject(row.properties)]));
  return paths.map((path) => {
    const properties = found.get(path);
    return {
      path,
      name: asText(properties?.name) ?? nodeName(path),
      isMissing: properties === undefined,
      description: asText(properties?.description),
      inputSchema: asObject(asJson(properties?.input_schema)),
      isReadOnly: properties?.read_only === true,
    };
  });
}

/** Calls a tool with no model. Only the mock backend has this route. */
export async function tryTool({ http, credentials }: Sql, path: string, input: unknown): Promise<ToolTrial> {
  const options = { body: { path, input }, token: await credentials.token(), timeoutMs: TOOL_TRIAL_TIMEOUT_MS };
  return http.json(`/api/countersign/${http.endpoint.repository}/tool-calls`, trialReply, options);
}

export async function listPeople(sql: Sql): Promise<Person[]> {
  return parseNodes(await sql.run('people'))
    .filter(({ path }) => !path.startsWith('/users/system/'))
    .map(({ id, path, properties }) => ({ id, displayName: asText(properties.display_name) || nodeName(path) }))
    .sort((a, b) => a.displayName.localeCompare(b.displayName));
}
