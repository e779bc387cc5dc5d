import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, type ReactNode } from 'react';
import { withMarks } from '../visible-text/visible-text.tsx';
import { chunksOf } from './chunks.ts';
import { CodeBlock } from './code-block.tsx';
import { renderInline } from './inline.tsx';
import { Table } from './table.tsx';
import { isTableHead } from './table-cells.ts';

export function renderBlocks(tokens: readonly Token[]): ReactNode {
  const nodes = (tokens as MarkedToken[]).filter((token) => token.type !== 'space').map(renderBlock);
  return nodes.length === 1 ? nodes[0] : nodes;
}

/** An item's first paragraph is its own text, so a blank line later in the list changes nothing above it. */
export function renderItem({ tokens: [first, ...rest] }: Tokens.ListItem): ReactNode {
  return first && renderBlocks([first.type === 'paragraph' ? { ...first, type: 'text' } : first, ...rest]);
}

function renderBlock(token: MarkedToken, key: number): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return (
        <p key={key} dir="auto">
          {renderInline(token.tokens)}
        </p>
      );
    case 'text':
    case 'checkbox':
      return renderInline(('tokens' in token && token.tokens) || [token]);
    case 'heading':
      // Levels 1 and 2 belong to the page: a message must not pass for one of its sections.
      return createElement(`h${Math.min(token.depth + 2, 6)}`, { key, dir: 'auto' }, renderInline(token.tokens));
    case 'hr':
      return <hr key={key} />;
    case 'blockquote':
      return <blockquote key={key}>{renderBlocks(token.tokens)}</blockquote>;
    case 'code':
      return <CodeBlock key={key} info={token.lang ?? ''} lines={chunksOf(linesOf(token.text))} />;
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { key, start: token.ordered ? token.start : undefined },
        token.items.map((item, index) => <li key={index}>{renderItem(item)}</li>),
      );
    case 'table': {
      const [header = '', delimiter = '', ...rows] = linesOf(token.raw.trim());
      if (isTableHead(header, delimiter)) return <Table key={key} head={header + delimiter} rows={chunksOf(rows)} />;
    }
  }
  // Raw HTML, link definitions and anything unknown: nothing that was written is hidden.
  return (
    <p key={key} dir="auto" className="md-source">
      {withMarks(token.raw.trimEnd())}
    </p>
  );
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n)/);
}
