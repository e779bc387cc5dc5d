export interface SchemaField {
  name: string;
  /** `json` covers objects, arrays and whatever has no single simple type. */
  kind: 'text' | 'number' | 'choice' | 'json';
  description?: string;
  isRequired: boolean;
  choices: unknown[];
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The top-level properties of a JSON Schema, as form fields. */
export function fieldsOf({ properties, required }: Record<string, unknown>): SchemaField[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, property]) => {
    const {
      type,
      description,
      enum: options,
      default: preset,
    } = isObject(property) ? property : ({} as Record<string, unknown>);
    const choices = Array.isArray(options) ? options : type === 'boolean' ? [true, false] : [];
    const plainKind = type === 'string' ? 'text' : type === 'number' || type === 'integer' ? 'number' : 'json';
    return {
      name,
      kind: choices.length > 0 ? 'choice' : plainKind,
      description: typeof description === 'string' ? description : undefined,
      isRequired: Array.isArray(required) && required.includes(name) && preset === undefined,
      choices,
    };
  });
}

/** A field left empty is left out. The server checks the rest against the schema. */
export function inputFrom(fields: readonly SchemaField[], form: FormData): Record<string, unknown> {
  const entries = fields.flatMap(({ name, kind }) => {
    const text = String(form.get(name) ?? '');
    if (text === '') return [];
    try {
      return [[name, kind === 'text' ? text : kind === 'number' ? Number(text) : JSON.parse(text)]];
    } catch (error) {
      throw new Error(`"${name}" is not valid JSON: ${(error as Error).message}`);
    }
  });
  return Object.fromEntries(entries);
}
