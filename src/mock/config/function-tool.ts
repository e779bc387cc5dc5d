import { dirname, join } from 'node:path';
import { z } from 'zod';
import { nodeName } from '../../domain/paths.ts';
import { messageOf } from '../../raisin/errors.ts';
import type { WorkTool } from '../tools/tool.ts';
import { createLoader, errorIn } from './load.ts';
import type { NodeFile } from './node-file.ts';
import { readText } from './read-text.ts';
import type { FunctionSql } from './types.ts';

type Handler = (input: object) => unknown;

const inputSchema = z.record(z.string(), z.unknown()).transform((parameters, context) => {
  try {
    return { parameters, checker: z.fromJSONSchema(parameters) };
  } catch (error) {
    context.addIssue(`Not a usable JSON Schema. ${messageOf(error)}`);
    return z.NEVER;
  }
});

const propertiesSchema = z.object({
  title: z.string().optional(),
  description: z.string().default(''),
  enabled: z.boolean().default(true),
  language: z.literal('javascript', 'The mock runs only javascript').optional(),
  entry_file: z
    .string()
    .regex(/^[^:]+:[A-Za-z_$][\w$]*$/, 'Expected a file and a function, such as index.js:handler')
    .default('index.js:handler'),
  input_schema: inputSchema.prefault({ type: 'object', properties: {} }),
  read_only: z.boolean().default(false),
});

/** As on the server, a failed statement is data and never throws. */
function raisinFor(sql: FunctionSql | undefined): object {
  return {
    sql: {
      query(statement: string, params: unknown[] = []) {
        try {
          return sql ? sql.query(statement, params) : { error: 'The config gives functions no `sql`.', rows: [] };
        } catch (error) {
          return { error: messageOf(error), rows: [] };
        }
      },
      execute(statement: string, params: unknown[] = []) {
        try {
          return sql?.execute?.(statement, params) ?? -1;
        } catch {
          return -1;
        }
      },
    },
  };
}

async function loadHandler(file: string, name: string, sql: FunctionSql | undefined): Promise<Handler> {
  // The server finds a handler that is not exported, and gives it a global `raisin`. Added last, so lines keep their numbers.
  const binding = `var raisin; export const __bind = (api) => { raisin = api; return typeof ${name} === 'function' && ${name}; };`;
  const source = `${readText(file)}\n${binding}`;
  try {
    const module = await (await createLoader(file)).evalModule(source, {
      filename: file,
      async: true,
      forceTranspile: true,
    });
    const handler = (module as { __bind(api: object): Handler | false }).__bind(raisinFor(sql));
    if (!handler) throw new Error(`It defines no function named ${name}.`);
    return handler;
  } catch (cause) {
    throw errorIn(file, cause);
  }
}

/** A `raisin:Function` folder as a tool, unless it is disabled. */
export async function functionTool(
  path: string,
  node: NodeFile,
  sql: FunctionSql | undefined,
): Promise<WorkTool | undefined> {
  const { title, description, enabled, entry_file, input_schema, read_only } = node.properties(propertiesSchema);
  if (!enabled) return undefined;
  const [entryFile = '', entryName = ''] = entry_file.split(':');
  const handler = await loadHandler(join(dirname(node.file), entryFile), entryName, sql);
  return {
    path,
    name: nodeName(path),
    title: title ?? nodeName(path),
    description,
    parameters: input_schema.parameters,
    inputSchema: input_schema.checker,
    readOnly: read_only,
    execute: (input, _, context) => handler({ ...(input as object), __raisin_context: context }),
  };
}
