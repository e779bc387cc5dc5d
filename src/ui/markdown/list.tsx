import { memo, type ReactElement } from 'react';
import { renderBlocks, renderItem } from './blocks.tsx';
import { allChunks, CHUNK_SIZE, type Chunks } from './chunks.ts';
import { lexBlocks } from './lex.ts';
import { useLinks } from './links-context.ts';

/** A top-level list. A long one is laid out as several, and its roles keep it one list for a screen reader. */
export function List({ items }: { items: Chunks<string> }): ReactElement {
  const chunks = allChunks(items);
  const start = Number.parseInt(chunks[0]?.[0] ?? '', 10);
  const isLong = chunks.length > 1;
  return (
    <div role={isLong ? 'list' : undefined} dir="auto">
      {chunks.map((chunk, index) => (
        <ListChunk key={index} items={chunk} start={start + index * CHUNK_SIZE} isPart={isLong} />
      ))}
    </div>
  );
}

interface ListChunkProps {
  items: readonly string[];
  /** NaN for bullets. */
  start: number;
  isPart: boolean;
}

const ListChunk = memo(function ListChunk({ items, start, isPart }: ListChunkProps): ReactElement {
  const children = items.map((source, index) => <Item key={index} source={source} isPart={isPart} />);
  const props = isPart ? { role: 'none', className: 'md-chunk' } : {};
  return Number.isNaN(start) ? (
    <ul {...props}>{children}</ul>
  ) : (
    <ol {...props} start={start}>
      {children}
    </ol>
  );
});

const Item = memo(function Item({ source, isPart }: { source: string; isPart: boolean }): ReactElement {
  const tokens = lexBlocks(source, useLinks(source));
  const [list] = tokens;
  const item = list?.type === 'list' && list.items.length === 1 ? list.items[0] : undefined;
  return (
    <li role={isPart ? 'listitem' : undefined}>
      {item ? renderItem({ ...item, tokens: [...item.tokens, ...tokens.slice(1)] }) : renderBlocks(tokens)}
    </li>
  );
});
