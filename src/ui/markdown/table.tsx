import { type CSSProperties, memo, type ReactElement } from 'react';
import { allChunks, type Chunks } from './chunks.ts';
import { renderInline } from './inline.tsx';
import { lexInline } from './lex.ts';
import { useLinks } from './links-context.ts';
import { cellsOf } from './table-cells.ts';

/** Past its first chunk a table's columns are fixed, because fitting them to the content lays out every row again. */
export function Table({ head, rows }: { head: string; rows: Chunks<string> }): ReactElement {
  const [header = '', delimiter = ''] = head.split('\n');
  const [sample] = rows.full;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div className="md-table" tabIndex={0} dir="auto">
      <table className={sample && 'md-fixed'} style={sample && columnWidths(header, sample)}>
        <thead>
          <Row source={header} delimiter={delimiter} Cell="th" />
        </thead>
        {allChunks(rows).map((chunk, index) => (
          <Rows key={index} rows={chunk} delimiter={delimiter} />
        ))}
      </table>
    </div>
  );
}

function columnWidths(header: string, sample: readonly string[]): CSSProperties {
  const rows = [header, ...sample].map((row) => cellsOf(row));
  const widths = cellsOf(header).map(
    (_, column) => Math.min(40, Math.max(4, ...rows.map((cells) => cells[column]?.length ?? 0))) + 4,
  );
  return {
    '--columns': widths.map((width) => `minmax(0, ${width}fr)`).join(' '),
    minWidth: `${widths.reduce((sum, width) => sum + Math.min(width, 16), 0)}ch`,
  } as CSSProperties;
}

const Rows = memo(function Rows({ rows, delimiter }: { rows: readonly string[]; delimiter: string }): ReactElement {
  return (
    <tbody>
      {rows.map((source, index) => (
        <Row key={index} source={source} delimiter={delimiter} Cell="td" />
      ))}
    </tbody>
  );
});

interface RowProps {
  source: string;
  delimiter: string;
  Cell: 'th' | 'td';
}

const Row = memo(function Row({ source, delimiter, Cell }: RowProps): ReactElement {
  const links = useLinks(source);
  const columns = cellsOf(delimiter);
  const cells = cellsOf(source, columns.length);
  return (
    <tr>
      {columns.map((column, index) => (
        <Cell key={index} className={alignmentOf(column)}>
          {renderInline(lexInline(cells[index] ?? '', links))}
        </Cell>
      ))}
    </tr>
  );
});

function alignmentOf(delimiter: string): string | undefined {
  if (!delimiter.endsWith(':')) return undefined;
  return delimiter.startsWith(':') ? 'md-center' : 'md-end';
}
