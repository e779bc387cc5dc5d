import { createPlan } from '../tools/planning.ts';
import { AGENT_PROPERTIES, type Registry, toolPathOf } from './registry.ts';
import type { AgentConfig } from './types.ts';

const KNOWN = new Set(['name', 'script', ...AGENT_PROPERTIES]);

/** Warnings about a registered agent, as it was written. Throws when it cannot work at all. */
export function reviewAgent(registry: Registry, agent: AgentConfig): string[] {
  const { name, tools = [], execution_mode: mode = 'automatic' } = agent;
  const provider = registry.providerOf(agent);
  if (provider && !agent.model) throw new Error(`${name} needs a \`model\` for its provider.`);
  const offered = registry.toolsOf(registry.agents.get(name) ?? agent);
  const clash = offered.find((tool) => offered.some((other) => other !== tool && other.name === tool.name));
  if (clash) throw new Error(`${name} has two tools named ${clash.name}, which a model cannot tell apart.`);

  const unused = [
    ...Object.keys(agent).filter((property) => !KNOWN.has(property)),
    ...(provider ? ['script'] : ['temperature', 'max_tokens']).filter((property) => agent[property] !== undefined),
  ];
  const missing = tools.filter((listed) => !registry.tools.has(toolPathOf(listed)));
  const keyName = provider?.apiKeyEnv;
  return [
    ...unused.map((property) => `\`${property}\` has no effect on ${name} here.`),
    ...missing.map((listed) => `${name} lists the tool ${listed}, which does not exist.`),
    keyName && !process.env[keyName] && `${name} needs a key in ${keyName}, which is not set.`,
    !provider && !agent.script && `${name} has neither a \`provider\` nor a \`script\`.`,
    mode !== 'automatic' &&
      !offered.includes(createPlan) &&
      `${name} cannot plan, so only read-only tools can run. Set task_creation_enabled and list ${createPlan.path}.`,
  ].filter((warning) => typeof warning === 'string' && warning !== '') as string[];
}
