import { Lexer, type MarkedToken, type Token, type Tokens, type TokensList } from 'marked';
import { hasTooWideTable } from './table-cells.ts';

export type Links = TokensList['links'];

const MAX_DEPTH = 24;
/** Matching emphasis takes time with the square of the markers in a paragraph. */
const MAX_MARKERS = 400;
// Text without these holds no inline syntax, and most of what streams in is such text.
const INLINE_SYNTAX = /[\\`*_~[<@]|:\/\/|www\.| \n|\n\s/i;

/** Gives up on nesting and emphasis that no writer uses, long before it costs time or the stack. */
class ShallowLexer extends Lexer {
  private depth = 0;
  links: Links = {};

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): TokensList {
    if (this.depth === 0 && hasTooWideTable(source)) throw new RangeError('A table has too many columns.');
    return this.descend(() => super.blockTokens(source, tokens, clipped) as TokensList);
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    // Only now, as the block pass drops a definition that it knows already.
    if (this.depth === 0) Object.assign(this.tokens.links, this.links);
    if (source.length > MAX_MARKERS && source.split(/[*_~]+/).length > MAX_MARKERS) {
      throw new RangeError('A paragraph has too many emphasis markers.');
    }
    return this.descend(() => super.inlineTokens(source, tokens));
  }

  private descend<T>(lex: () => T): T {
    if (this.depth >= MAX_DEPTH) throw new RangeError('Markdown is nested too deeply.');
    this.depth++;
    try {
      return lex();
    } finally {
      this.depth--;
    }
  }
}

function lexOrKeep(source: string, links: Links, lex: (lexer: Lexer) => Token[]): MarkedToken[] {
  // Line breaks are kept by the stylesheet, so they need no tokens.
  const lexer = new ShallowLexer({ gfm: true });
  lexer.links = links;
  try {
    return lex(lexer) as MarkedToken[];
  } catch {
    // Shown as it was written, as raw HTML is.
    return [{ type: 'html', raw: source, text: source, block: true, pre: false }];
  }
}

export function lexBlocks(source: string, links: Links): MarkedToken[] {
  return lexOrKeep(source, links, (lexer) => lexer.lex(source));
}

export function lexInline(source: string, links: Links): MarkedToken[] {
  if (!INLINE_SYNTAX.test(source)) return [{ type: 'text', raw: source, text: source }];
  return lexOrKeep(source, links, (lexer) => lexer.inlineTokens(source));
}

/** The link definition that a line holds, such as `[docs]: https://example.com`. */
export function definitionIn(line: string): Tokens.Def | undefined {
  if (!/^ {0,3}\[[^\]]+\]:/.test(line)) return undefined;
  const [token] = lexBlocks(line, {});
  return token?.type === 'def' ? token : undefined;
}

/** The lexer's patterns are compiled on first use, which would otherwise delay the first conversation. */
export function warmUpLexer(): void {
  lexBlocks('## A\n\nB **c** _d_ `e` [f](https://g.example)\nh\n\n- i\n- j\n\n1. k\n\n> l\n', {});
}
