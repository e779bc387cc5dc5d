import { agentPath } from '../../domain/paths.ts';
import { SCRIPTED } from '../models/choose.ts';
import { PLANNING_TOOLS } from '../tools/planning.ts';
import type { Tool } from '../tools/tool.ts';
import { agentPropertiesSchema } from './schemas.ts';
import type { AgentConfig, MockConfig, ProviderConfig } from './types.ts';

interface FunctionsNode {
  path: string;
  properties: object;
}

/** What the console may see of an agent. Other properties could hold anything, a key included. */
export const AGENT_PROPERTIES = Object.keys(agentPropertiesSchema.shape);

/** The path of a tool as an agent lists it. Its last name is the one the model sees: `run-log.recent` is `run_log_recent`. */
export function toolPathOf(listed: string): string {
  if (listed.startsWith('/')) return listed;
  return `/lib/${listed.split('.')[0]}/${listed.replace(/[.-]/g, '_')}`;
}

/** The `functions` workspace: agents and tools. It comes from the config at each start, and is not stored. */
export class Registry {
  readonly agents = new Map<string, AgentConfig>();
  readonly tools = new Map<string, Tool>(PLANNING_TOOLS.map((tool) => [tool.path, tool]));
  readonly toolTimeoutMs: number;
  private readonly config: MockConfig;

  constructor(config: MockConfig) {
    this.config = config;
    this.toolTimeoutMs = config.toolTimeoutMs ?? 60_000;
  }

  setAgent(agent: AgentConfig): void {
    const { provider = SCRIPTED, model = SCRIPTED, execution_mode = 'automatic', tools = [] } = agent;
    this.agents.set(agent.name, {
      ...agent,
      provider,
      model,
      execution_mode,
      tools: [...new Set(tools.map(toolPathOf))],
    });
  }

  providerOf({ provider = SCRIPTED }: AgentConfig): ProviderConfig | undefined {
    if (provider === SCRIPTED) return undefined;
    const { providers = {} } = this.config;
    if (Object.hasOwn(providers, provider)) return providers[provider];
    const known = [SCRIPTED, ...Object.keys(providers)].join(', ');
    throw new Error(`The provider "${provider}" is not in the config's \`providers\`. There are: ${known}.`);
  }

  /** The tools the model is offered. */
  toolsOf({ tools = [], task_creation_enabled }: AgentConfig): Tool[] {
    return tools
      .flatMap((path) => this.tools.get(path) ?? [])
      .filter((tool) => task_creation_enabled || tool.category !== 'planning');
  }

  agentNodes(): FunctionsNode[] {
    return [...this.agents.values()].map((agent) => ({
      path: agentPath(agent.name),
      properties: Object.fromEntries(AGENT_PROPERTIES.map((name) => [name, agent[name]])),
    }));
  }

  toolNodes(paths: string[]): FunctionsNode[] {
    return paths
      .flatMap((path) => this.tools.get(path) ?? [])
      .map(({ path, name, title, description, parameters, readOnly, category }) => ({
        path,
        properties: {
          name,
          title,
          description,
          enabled: true,
          input_schema: parameters,
          read_only: readOnly,
          category,
        },
      }));
  }
}
