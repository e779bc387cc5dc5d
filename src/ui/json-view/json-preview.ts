const MAX_VALUES = 200;
const MAX_CHARACTERS = 12_000;
const MAX_STRING = 2000;
const MAX_DEPTH = 12;

export interface Span {
  kind: 'key' | 'string' | 'literal' | 'plain' | 'cut';
  text: string;
}

export interface JsonPreview {
  spans: Span[];
  isCut: boolean;
}

/** Lays a value out as indented JSON, and stops reading it once the preview is full. */
export function previewJson(root: unknown): JsonPreview {
  const spans: Span[] = [];
  let values = 0;
  let characters = 0;

  function write(kind: Span['kind'], text: string): void {
    characters += text.length;
    const last = spans.at(-1);
    if (last?.kind === kind) last.text += text;
    else spans.push({ kind, text });
  }

  function writeString(kind: Span['kind'], text: string): void {
    const shown = text.slice(0, MAX_STRING);
    // A line break follows each \n, so that logs and scripts can be read and the escape still shows what is there.
    write(
      kind,
      JSON.stringify(shown).replace(/\\./g, (escaped) => (escaped === '\\n' ? '\\n\n' : escaped)),
    );
    if (shown.length < text.length) write('cut', ` … ${count(text.length - shown.length)} more characters`);
  }

  function writeMembers(value: object, depth: number): void {
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    const { length } = keys ?? (value as unknown[]);
    write('plain', keys ? '{' : '[');
    for (let index = 0; index < length; index++) {
      write('plain', `${index > 0 ? ',' : ''}\n${'  '.repeat(depth + 1)}`);
      if (depth >= MAX_DEPTH || values >= MAX_VALUES || characters >= MAX_CHARACTERS) {
        write('cut', `… ${count(length - index)} more`);
        break;
      }
      const key = keys?.[index];
      if (key !== undefined) {
        writeString('key', key);
        write('plain', ': ');
      }
      writeValue(Reflect.get(value, key ?? index), depth + 1);
    }
    write('plain', `${length > 0 ? `\n${'  '.repeat(depth)}` : ''}${keys ? '}' : ']'}`);
  }

  function writeValue(value: unknown, depth: number): void {
    values++;
    if (typeof value === 'string') writeString('string', value);
    else if (typeof value === 'object' && value !== null) writeMembers(value, depth);
    else write('literal', String(value));
  }

  writeValue(root, 0);
  return { spans, isCut: spans.some((span) => span.kind === 'cut') };
}

function count(amount: number): string {
  return amount.toLocaleString('en');
}
