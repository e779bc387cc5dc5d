import { parseArgs } from 'node:util';
import { type ConsoleConfig, parseConfig } from '../raisin/config.ts';

const DEFAULT_PORT = '4780';
const DEFAULT_DATA = '.countersign';

export const USAGE = `Countersign: an approval console for AI agents.

Usage
  countersign [--config FILE] [--data DIR]      with the mock backend
  countersign --server URL --repo NAME          in front of a RaisinDB server

Options
  --port N             Port to listen on; 0 takes any free one (default: ${DEFAULT_PORT})
  --host ADDRESS       Address to listen on (default: 127.0.0.1)
  --allow-host NAME    Another host name to answer to; repeatable
  -h, --help           Show this text
  -v, --version        Show the version

Mock backend
  --data DIR           Where it keeps its database (default: ${DEFAULT_DATA})
  --config FILE        Your own agents and tools, in TypeScript

RaisinDB server
  --server URL         Its address, such as http://localhost:8080 or ws://localhost:8080
  --repo NAME          The repository
  --tenant NAME        The tenant (default: default)
  --agent NAME[=MODE]  An agent to offer when the server does not list them; repeatable`;

export interface Address {
  host: string;
  port: number;
  allowedHosts: string[];
}

export type ServeCommand =
  | { kind: 'mock'; address: Address; dataDir: string; configFile?: string }
  | { kind: 'proxy'; address: Address; target: ConsoleConfig };

export type Command = ServeCommand | { kind: 'help' } | { kind: 'version' };

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
  port: { type: 'string', default: DEFAULT_PORT },
  host: { type: 'string', default: '127.0.0.1' },
  'allow-host': { type: 'string', multiple: true },
  data: { type: 'string' },
  config: { type: 'string' },
  server: { type: 'string' },
  repo: { type: 'string' },
  tenant: { type: 'string' },
  agent: { type: 'string', multiple: true },
} as const;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`--port takes a number from 0 to 65535, not "${text}".`);
}

function parseAgent(text: string): { name?: string; mode?: string } {
  const [name, mode] = text.split('=');
  return { name, mode };
}

export function parseCommand(args: string[]): Command {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) return { kind: 'help' };
  if (values.version) return { kind: 'version' };

  // An unset shell variable gives an empty value, and an empty host would listen on every address.
  const empty = Object.entries(values).find(([, value]) => value === '');
  if (empty) throw new Error(`--${empty[0]} needs a value.`);

  const address = { host: values.host, port: parsePort(values.port), allowedHosts: values['allow-host'] ?? [] };
  const { server, repo, tenant, agent = [] } = values;
  if (server === undefined) {
    const stray = (['repo', 'tenant', 'agent'] as const).find((name) => name in values);
    if (stray) throw new Error(`--${stray} needs --server, the address of your RaisinDB server.`);
    return { kind: 'mock', address, dataDir: values.data ?? DEFAULT_DATA, configFile: values.config };
  }

  const stray = (['data', 'config'] as const).find((name) => name in values);
  if (stray) throw new Error(`--${stray} is for the mock backend. Leave it out when you give --server.`);
  if (repo === undefined) throw new Error('--server needs --repo, the name of the repository to use.');
  const target = parseConfig({ server, repository: repo, tenant, agents: agent.map(parseAgent) }, '');
  return { kind: 'proxy', address, target };
}
