import * as v from 'valibot';
import { EXECUTION_MODES } from '../domain/agent.ts';

const HTTP_SCHEMES: Record<string, string> = { 'http:': 'http:', 'https:': 'https:', 'ws:': 'http:', 'wss:': 'https:' };

/** Takes a server's address as people paste it, and gives its HTTP base with no trailing slash. */
export function normalizeServerUrl(address: string): string {
  const pasted = address.trim();
  const withScheme = pasted.includes('://') ? pasted : `http://${pasted}`;
  const url = URL.canParse(withScheme) ? new URL(withScheme) : undefined;
  const scheme = url && HTTP_SCHEMES[url.protocol];
  if (!url || !scheme) throw new Error(`"${address}" is not a server address. Write it like http://localhost:8080.`);
  // The SDK's examples use the WebSocket route as the address.
  const path = url.pathname.replace(/\/(sys\/[^/]+|ws)(\/[^/]+)?\/?$/, '').replace(/\/+$/, '');
  return `${scheme}//${url.host}${path}`;
}

const name = v.pipe(v.string(), v.regex(/^[\w.:-]+$/, 'Expected a name of letters, digits, ".", "_" and "-"'));

const configSchema = v.strictObject({
  version: v.optional(v.literal(1), 1),
  /** Empty for the origin that serves the console. */
  server: v.optional(v.string(), ''),
  repository: name,
  tenant: v.optional(name, 'default'),
  /** For servers that do not let users list agents. */
  agents: v.optional(
    v.array(v.strictObject({ name, title: v.optional(v.string()), mode: v.optional(v.picklist(EXECUTION_MODES)) })),
    [],
  ),
  /** What the mock backend offers beyond RaisinDB. */
  capabilities: v.optional(
    v.object({
      demoLogin: v.optional(v.object({ email: v.string(), password: v.string() })),
      registration: v.optional(v.boolean()),
      testMode: v.optional(v.boolean()),
      directToolCalls: v.optional(v.boolean()),
    }),
    {},
  ),
});

/** The contents of config.json. */
export type ConfigFile = v.InferInput<typeof configSchema>;
/** A checked configuration, whose `server` is an absolute HTTP base. */
export type ConsoleConfig = v.InferOutput<typeof configSchema>;

export function parseConfig(json: unknown, pageOrigin: string): ConsoleConfig {
  const result = v.safeParse(configSchema, json);
  if (!result.success) {
    const [issue] = result.issues;
    const place = v.getDotPath(issue);
    if (issue.expected === 'never') throw new Error(`"${place}" is not a setting. Check its spelling.`);
    if (issue.received === 'undefined') throw new Error(`"${place}" is missing.`);
    throw new Error(place ? `"${place}" is wrong. ${issue.message}.` : 'It must hold one JSON object.');
  }
  const { server } = result.output;
  const isOnPageOrigin = server === '' || server.startsWith('/');
  return { ...result.output, server: normalizeServerUrl(isOnPageOrigin ? pageOrigin + server : server) };
}
