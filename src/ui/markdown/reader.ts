import type { Chunks } from './chunks.ts';
import { definitionIn, type Links } from './lex.ts';
import { addLine, type Block, EMPTY_OUTLINE } from './outline.ts';

/** A longer line is read in parts. */
const MAX_LINE = 3000;
/** Each link definition copies the earlier ones, so past this many the rest define nothing. */
const MAX_DEFINITIONS = 500;
const NO_LINKS: Links = {};
// Half an emoji, or a line of markers whose meaning the next character may change.
const UNDECIDED_END = /(?:\n[ `~=*_#>|:+-]{1,3}|[\ud800-\udbff\r]|\u200d)$/;

export interface MarkdownDocument {
  blocks: Chunks<Block>;
  links: Links;
}

export type Reader = (text: string, streaming: boolean) => MarkdownDocument;

/** Reads a text that usually grows. Finished lines are read once; the result depends only on the arguments. */
export function createReader(): Reader {
  let read = '';
  let outline = EMPTY_OUTLINE;
  let links = NO_LINKS;
  let definitions = 0;

  function withDefinition(line: string): Links {
    const definition = outline.fence || definitions >= MAX_DEFINITIONS ? undefined : definitionIn(line);
    return definition ? { [definition.tag]: definition, ...links } : links;
  }

  return (text, streaming) => {
    // Compared as whole strings, which is several times faster than startsWith.
    if (text.slice(0, read.length) !== read) [read, outline, links, definitions] = ['', EMPTY_OUTLINE, NO_LINKS, 0];
    let position = read.length;
    for (let end = endOfLine(text, position); end > 0; end = endOfLine(text, position)) {
      const line = text.slice(position, end).replace('\r\n', '\n');
      const next = withDefinition(line);
      if (next !== links) [links, definitions] = [next, definitions + 1];
      outline = addLine(outline, line);
      position = end;
      read = text.slice(0, end);
    }
    const rest = text.slice(position);
    const line = streaming ? `\n${rest}`.replace(UNDECIDED_END, '').slice(1) : rest;
    return {
      blocks: (line ? addLine(outline, line) : outline).blocks,
      links: streaming ? links : withDefinition(line),
    };
  };
}

/** Where the line that begins at `start` ends, or 0 if it may still grow. */
function endOfLine(text: string, start: number): number {
  const window = text.slice(start, start + MAX_LINE);
  const lineBreak = window.indexOf('\n');
  if (lineBreak >= 0) return start + lineBreak + 1;
  if (window.length < MAX_LINE) return 0;
  for (const gap of ['. ', '。', ' ']) {
    const index = window.lastIndexOf(gap);
    if (index > MAX_LINE / 2) return start + index + gap.length;
  }
  return start + MAX_LINE - (/[\ud800-\udbff\r]$/.test(window) ? 1 : 0);
}
