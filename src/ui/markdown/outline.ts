import { append, type Chunks, NO_CHUNKS, replaceLast } from './chunks.ts';
import { isTableHead } from './table-cells.ts';

/** A paragraph is continued in a new block past this length, so that an update never reads more. */
const MAX_PARAGRAPH = 3000;
/** What is left of a list item, quote or table row past this length is shown as it was written. */
const MAX_NESTED = 16_000;

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)/s;
const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}\s*$/;
const ITEM = /^ {0,3}(?:\d{1,9}([.)])|([-*+]))(?: {1,4}(?=\S)|\s|$)/;
const INTERRUPTING_ITEM = /^ {0,3}(?:1[.)]|[-*+])[ \t]+\S/;
const HEADING = /^ {0,3}#{1,6}(?:\s|$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;

export interface Block {
  /** A `run-on` is the next stretch of a long paragraph; `other` is a heading, rule, quote or indented code. */
  readonly kind: 'paragraph' | 'run-on' | 'other' | 'code' | 'list' | 'table';
  /** The language of code, the first two lines of a table, the marker of a list, or else the whole source. */
  readonly head: string;
  /** Lines of code, rows of a table or items of a list. */
  readonly rows: Chunks<string>;
}

/** The top-level blocks of the lines read so far, and what the next line would continue. */
export interface Outline {
  readonly blocks: Chunks<Block>;
  readonly after: 'text' | 'blank' | 'part of a line' | 'end of a block';
  readonly fence?: { readonly marker: string; readonly indent: number };
  /** The column at which the content of the open list item starts. */
  readonly itemIndent?: number;
}

export const EMPTY_OUTLINE: Outline = { blocks: NO_CHUNKS, after: 'end of a block' };

/** Adds a line, with its line break if it has one. It never looks ahead, so chunking cannot change the result. */
export function addLine(outline: Outline, line: string): Outline {
  const next = place(outline, line);
  return line.endsWith('\n') ? next : { ...next, after: 'part of a line' };
}

function place(outline: Outline, line: string): Outline {
  const { after, fence, itemIndent } = outline;
  const block = after === 'end of a block' ? undefined : outline.blocks.open.at(-1);
  if (block && after === 'part of a line') return extend(outline, block, line);
  if (block && fence) {
    const [, , marker, rest] = FENCE.exec(line) ?? [];
    if (marker?.startsWith(fence.marker) && !rest?.trim()) return { blocks: outline.blocks, after: 'end of a block' };
    return addRow(outline, block, line.slice(Math.min(fence.indent, line.search(/[^ ]|$/))));
  }
  if (!/[^ \t\n]/.test(line)) {
    if (block?.kind === 'list' || block?.kind === 'other' || block?.kind === 'code') {
      return { ...extend(outline, block, line), after: 'blank' };
    }
    return { blocks: outline.blocks, after: 'end of a block' };
  }
  const indent = line.replace(/^ {0,3}\t/, '    ').search(/[^ ]/);
  if (block && indent >= (itemIndent ?? Number.POSITIVE_INFINITY)) return extend(outline, block, line);
  return placeAtTopLevel(outline, block, line, indent);
}

function placeAtTopLevel(outline: Outline, block: Block | undefined, line: string, indent: number): Outline {
  const inParagraph = block?.kind === 'paragraph' || block?.kind === 'run-on';
  const [, , marker, info = ''] = FENCE.exec(line) ?? [];
  if (marker) return { ...start(outline, 'code', info.trim()), fence: { marker, indent } };
  if (block?.kind === 'paragraph' && UNDERLINE.test(line)) {
    return { ...extend(outline, block, line), after: 'end of a block' };
  }
  if (HEADING.test(line) || RULE.test(line)) return { ...start(outline, 'other', line), after: 'end of a block' };

  const item = ITEM.exec(line);
  if (item && (!inParagraph || INTERRUPTING_ITEM.test(line))) {
    const bullet = item[1] ?? item[2] ?? '';
    const list = block?.kind === 'list' && block.head === bullet ? outline : start(outline, 'list', bullet);
    return { ...addRow(list, list.blocks.open.at(-1) as Block, line), itemIndent: item[0].length };
  }
  if (inParagraph) {
    const lastLine = block.head.lastIndexOf('\n', block.head.length - 2) + 1;
    const head = block.head.slice(lastLine) + line;
    if (isTableHead(block.head.slice(lastLine), line)) {
      return start(update(outline, { ...block, head: block.head.slice(0, lastLine) }), 'table', head);
    }
  }

  const isQuote = indent < 4 && line[indent] === '>';
  const adjoins = outline.after === 'text';
  if (block?.kind === 'table' && !isQuote && line.includes('|')) return addRow(outline, block, line);
  if (block?.kind === 'other' && (adjoins || indent >= 4)) return extend(outline, block, line);
  if (adjoins && !isQuote && (inParagraph || block?.kind === 'list')) return extend(outline, block, line);
  return start(outline, isQuote || indent >= 4 ? 'other' : 'paragraph', line);
}

function extend(outline: Outline, block: Block, line: string): Outline {
  if (block.kind === 'code') return addRow(outline, block, line);
  const row = block.rows.open.at(-1);
  const source = (row ?? block.head) + line;
  if (block.kind === 'paragraph' || block.kind === 'run-on') {
    if (source.length > MAX_PARAGRAPH) return start(outline, 'run-on', line);
  } else if (source.length > MAX_NESTED) {
    if (block.kind === 'other' && outline.after !== 'part of a line') return start(outline, 'other', line);
    return { ...start(outline, 'code', '', append(NO_CHUNKS, line)), itemIndent: outline.itemIndent };
  }
  return update(outline, row ? { ...block, rows: replaceLast(block.rows, source) } : { ...block, head: source });
}

function start({ blocks }: Outline, kind: Block['kind'], head: string, rows: Chunks<string> = NO_CHUNKS): Outline {
  return { blocks: append(blocks, { kind, head, rows }), after: 'text' };
}

function addRow(outline: Outline, block: Block, row: string): Outline {
  return update(outline, { ...block, rows: append(block.rows, row) });
}

function update(outline: Outline, block: Block): Outline {
  return { ...outline, blocks: replaceLast(outline.blocks, block), after: 'text' };
}
