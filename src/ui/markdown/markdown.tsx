import { memo, type ReactElement, type ReactNode, useState } from 'react';
import { renderBlocks } from './blocks.tsx';
import { allChunks } from './chunks.ts';
import { CodeBlock } from './code-block.tsx';
import { renderInline } from './inline.tsx';
import { lexBlocks, lexInline } from './lex.ts';
import { LinksContext, useLinks } from './links-context.ts';
import { List } from './list.tsx';
import type { Block } from './outline.ts';
import { createReader, type MarkdownDocument } from './reader.ts';
import { Table } from './table.tsx';
import './markdown.css';

interface MarkdownProps {
  text: string;
  /** The text may still grow, so a last character or two whose meaning is open are held back. */
  streaming?: boolean;
}

/** Untrusted Markdown as React elements. When the text grows, only its last paragraph, item, row or line is redone. */
export const Markdown = memo(function Markdown({ text, streaming = false }: MarkdownProps): ReactElement {
  const [read] = useState(createReader);
  return <MarkdownView {...read(text, streaming)} />;
});

export function MarkdownView({ blocks, links }: MarkdownDocument): ReactElement {
  return (
    <div className="md">
      <LinksContext value={links}>
        {allChunks(blocks).map((chunk, index) => (
          <Section key={index} blocks={chunk} />
        ))}
      </LinksContext>
    </div>
  );
}

const Section = memo(function Section({ blocks }: { blocks: readonly Block[] }): ReactElement {
  return (
    <div>
      {blocks.map((block, index) => (
        <TopLevelBlock key={index} {...block} />
      ))}
    </div>
  );
});

const TopLevelBlock = memo(function TopLevelBlock({ kind, head, rows }: Block): ReactNode {
  const links = useLinks(head);
  switch (kind) {
    case 'code':
      return <CodeBlock info={head} lines={rows} />;
    case 'list':
      return <List items={rows} />;
    case 'table':
      return <Table head={head} rows={rows} />;
    case 'run-on':
      return (
        <p dir="auto" className="md-run-on">
          {renderInline(lexInline(head, links))}
        </p>
      );
    default:
      return renderBlocks(lexBlocks(head, links));
  }
});
