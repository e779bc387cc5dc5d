const cell = (value: unknown): string => String(value).replaceAll('|', '\\|').replaceAll('\n', ' ');

export function table(header: string[], rows: unknown[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}
