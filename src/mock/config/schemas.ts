import { z } from 'zod';
import { EXECUTION_MODES } from '../../domain/agent.ts';
import { MIN_PASSWORD_LENGTH } from '../auth/accounts.ts';
import { describeIssues } from '../request-body.ts';

const callable = z.custom((value) => typeof value === 'function', 'Expected a function');
const count = z.int().positive();

export const nameSchema = z.string().regex(/^\w[\w-]{0,63}$/, 'Expected at most 64 letters, digits, "-" and "_"');

const toolReference = z.preprocess(
  (listed) => (listed as Record<string, unknown> | null)?.['raisin:path'] ?? listed,
  z
    .string()
    .regex(/^(\/[^/]+)+$|^[\w-]+\.\w+$/, 'Expected "plugin.tool", or a function path such as /lib/shop/list-stock'),
);

/** The properties that take effect. */
export const agentPropertiesSchema = z
  .looseObject({
    title: z.string(),
    description: z.string(),
    system_prompt: z.string(),
    rules: z.array(z.string()),
    provider: z.string(),
    model: z.string(),
    temperature: z.number().min(0).max(2),
    max_tokens: count,
    thinking_enabled: z.boolean(),
    task_creation_enabled: z.boolean(),
    execution_mode: z.enum(EXECUTION_MODES),
    tools: z.array(toolReference),
    max_history_messages: count,
    max_conversation_tokens: z.int().nonnegative(),
    max_iterations: count,
    starter_prompts: z.array(z.string()),
  })
  .partial();

export const toolSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_]{0,39}$/, 'Expected at most 40 lower-case letters, digits and "_", starting with a letter'),
  title: z.string().optional(),
  description: z.string().min(1),
  inputSchema: z.instanceof(z.ZodType, { error: 'Expected a zod 4 schema, such as z.object({})' }),
  readOnly: z.boolean().optional(),
  execute: callable,
});

const providerSchema = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/, error: 'Expected an address such as http://localhost:11434/v1' }),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, 'Expected the name of an environment variable in capitals, not the key itself')
    .optional(),
});

export const configSchema = z
  .strictObject({
    agents: z.array(agentPropertiesSchema.extend({ name: nameSchema, script: callable.optional() })),
    folders: z.array(z.string()),
    plugins: z.record(z.string().regex(/^[a-z][a-z0-9-]{0,22}$/), callable, {
      error: ({ code }) =>
        code === 'invalid_key' ? 'Expected an id of at most 23 lower-case letters, digits and "-"' : undefined,
    }),
    providers: z.record(z.string(), providerSchema),
    sql: z.custom(
      (sql) => typeof (sql as { query?: unknown } | null)?.query === 'function',
      'Expected { query, execute? }',
    ),
    users: z.array(
      z.strictObject({
        email: z.email(),
        password: z.string().min(MIN_PASSWORD_LENGTH),
        displayName: z.string().optional(),
      }),
    ),
    demoAgents: z.boolean(),
    // The longest that a timer can wait.
    toolTimeoutMs: count.max(2 ** 31 - 1),
    file: z.string(),
  })
  .partial();

export function checkAt<Value>(place: string, schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw new Error(`${place}: ${describeIssues(result.error)}`);
  return result.data;
}
