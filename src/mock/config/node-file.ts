import { isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../../raisin/errors.ts';
import { describeIssues } from '../request-body.ts';
import { readText } from './read-text.ts';

const nodeSchema = z.looseObject({ node_type: z.string(), properties: z.record(z.string(), z.unknown()).nullish() });

/** A `.node.yaml` file, whose errors name the line and column. */
export interface NodeFile {
  file: string;
  nodeType: string;
  properties<Value>(schema: z.ZodType<Value>): Value;
}

export function readNodeFile(file: string): NodeFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false, merge: true });
  function errorAt(offset: number, message: string): Error {
    const { line, col } = lineCounter.linePos(offset);
    return new Error(`${file}:${line}:${col}: ${message}`);
  }
  function check<Value>(schema: z.ZodType<Value>, value: unknown, root: PropertyKey[]): Value {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const path = [...root, ...(result.error.issues[0]?.path ?? [])];
    // A missing property has no position of its own, so it takes its parent's.
    const nearest = path.map((_, index) => document.getIn(path.slice(0, index + 1), true)).findLast(isNode);
    throw errorAt(nearest?.range?.[0] ?? 0, describeIssues(result.error));
  }
  function toValue(): unknown {
    try {
      return document.toJS();
    } catch (error) {
      throw new Error(`${file}: ${messageOf(error)}`);
    }
  }

  const [syntaxError] = document.errors;
  if (syntaxError) throw errorAt(syntaxError.pos[0], syntaxError.message);
  if (!isMap(document.contents))
    throw errorAt(0, 'Expected `node_type:` and `properties:`, each on a line of its own.');
  const node = check(nodeSchema, toValue(), []);
  // A key with nothing after it is YAML's way to leave a property unset.
  const properties = Object.fromEntries(Object.entries(node.properties ?? {}).filter(([, value]) => value !== null));
  return { file, nodeType: node.node_type, properties: (schema) => check(schema, properties, ['properties']) };
}
