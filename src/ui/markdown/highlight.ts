import { SugarHigh, tokenize } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';

/** Minified code gains little from colour and would cost thousands of elements. */
const MAX_CHUNK = 8000;
const MAX_CARRY = 200;

/** One letter for each character of a line, which is the class of its colour. A space means none. */
export type Colours = string;

const LETTERS: Record<string, string> = {
  keyword: 'k',
  string: 's',
  class: 'n',
  property: 'p',
  entity: 'p',
  comment: 'c',
};
const DIFF_LETTERS: Record<string, string> = { '+': 's', '-': 'r', '@': 'c' };

interface ColouredChunk {
  language: string;
  colours: Colours[];
  /** The start of a comment or string that is still open at the chunk's end. */
  carry: string;
}

const coloured = new WeakMap<readonly string[], ColouredChunk>();

/** Colours for each line of each chunk. Only colours come back, so highlighting can never change the code. */
export function highlight(chunks: readonly (readonly string[])[], name: string): Colours[][] {
  const language = lang(name);
  if (!language || language === 'plaintext') return [];
  let carry = '';
  return chunks.map((lines) => {
    let chunk = coloured.get(lines);
    if (chunk?.language !== language) {
      chunk = colourChunk(lines, language, carry);
      coloured.set(lines, chunk);
    }
    carry = chunk.carry;
    return chunk.colours;
  });
}

function colourChunk(lines: readonly string[], language: string, carry: string): ColouredChunk {
  const code = carry + lines.join('');
  if (code.length > MAX_CHUNK) return { language, colours: [], carry: '' };
  if (language === 'diff') {
    return { language, colours: lines.map((line) => (DIFF_LETTERS[line.charAt(0)] ?? ' ').repeat(line.length)), carry };
  }
  const tokens = tokenize(code, languages.find(({ id }) => id === language)?.config);
  const letters = tokens.map(([type, text]) => (LETTERS[SugarHigh.TokenTypes[type] ?? ''] ?? ' ').repeat(text.length));
  const all = letters.join('');
  let end = carry.length;
  const colours = lines.map((line) => {
    end += line.length;
    return all.slice(end - line.length, end);
  });
  const open = /[sc]$/.test(all) ? tokens.at(-1)?.[1] : undefined;
  return { language, colours, carry: open ? `${open.slice(0, MAX_CARRY)}\n` : '' };
}
