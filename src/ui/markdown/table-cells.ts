const DELIMITER_CELL = /^:?-+:?$/;

/** Cells past the last column stay in the last one. Markdown would drop them, and with them what the agent wrote. */
export function cellsOf(row: string, columns = Number.POSITIVE_INFINITY): string[] {
  const cells = row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);
  if (cells.length > columns) cells.push(cells.splice(columns - 1).join('|'));
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** Every row is padded to the header's width, so a wider table would multiply a short text into a huge page. */
const MAX_COLUMNS = 64;

/** Finds one inside a quote or a list too, where the lexer would pad its rows before we saw it. */
export function hasTooWideTable(source: string): boolean {
  const delimiterRows = source.match(/^[-:|> \t]{128,}$/gm) ?? [];
  return delimiterRows.some((row) => cellsOf(row.replace(/^[> \t]+/, '')).length > MAX_COLUMNS);
}

export function isTableHead(header: string, delimiter: string): boolean {
  if (!/^ {0,3}[|:-]/.test(delimiter) || !/[|:]/.test(delimiter)) return false;
  const cells = cellsOf(delimiter);
  return (
    cells.length <= MAX_COLUMNS &&
    cells.every((cell) => DELIMITER_CELL.test(cell)) &&
    cells.length === cellsOf(header).length
  );
}
