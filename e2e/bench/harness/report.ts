import { type AppName, OURS, type Row, type Scenario, TABLES } from './bench.ts';
import { PEERS } from './build.ts';
import { percentile } from './meter.ts';

const APPS = [OURS, ...Object.keys(PEERS)] as AppName[];
/** The peers as their own documentation sets them up. The other two columns are for reference. */
const RIVALS: AppName[] = ['assistant-ui', 'assistant-ui + streamdown', 'AI SDK'];

export interface JsonRow {
  name: string;
  ours: number;
  peer: number | null;
  peerName: string | null;
  unit: string;
}

export class Results {
  private readonly samples = new Map<string, number[]>();

  record(row: string, value: number, app: AppName = OURS): void {
    const key = `${row} ${app}`;
    this.samples.set(key, [...(this.samples.get(key) ?? []), value]);
  }

  /** NaN where nothing was measured. */
  readonly median = (row: string, app: AppName = OURS): number =>
    percentile(this.samples.get(`${row} ${app}`) ?? [], 0.5);

  json(scenarios: Scenario[]): JsonRow[] {
    return this.measured(scenarios).map(({ name, unit, factor }) => {
      const peerName = factor === undefined ? undefined : this.bestPeer(name);
      const peer = peerName ? this.median(name, peerName) : null;
      return { name, ours: this.median(name), peer, peerName: peerName ?? null, unit };
    });
  }

  markdown(scenarios: Scenario[]): string {
    return Object.entries(TABLES)
      .map(([key, title]) => ({ title, rows: this.measured(scenarios).filter(({ table }) => table === key) }))
      .filter(({ rows }) => rows.length > 0)
      .map(({ title, rows }) => `### ${title}\n\n${this.table(rows)}\n`)
      .join('\n');
  }

  private table(rows: Row[]): string {
    const apps = APPS.filter((app) => rows.some(({ name }) => this.has(name, app)));
    const isCompared = rows.some(({ factor }) => factor !== undefined);
    const head = ['Row', 'Unit', ...apps, ...(isCompared ? ['Best peer ÷ ours'] : []), 'Target', 'Met'];
    const body = rows.map((row) => [
      `\`${row.name}\``,
      row.unit,
      ...apps.map((app) => format(this.median(row.name, app))),
      ...(isCompared ? [row.factor === undefined ? '' : format(this.ratio(row.name), '×')] : []),
      ...this.verdict(row),
    ]);
    const rule = head.map((_, column) => (column < 2 || column >= head.length - 2 ? '---' : '--:'));
    return [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  }

  private verdict({ name, factor, atMost, atLeast }: Row): [target: string, met: string] {
    const judge = (target: string, margin: number): [string, string] =>
      Number.isNaN(margin) ? ['', ''] : [target, margin >= 0 ? 'yes' : '**no**'];
    if (factor) return judge(`${factor}×`, this.ratio(name) - factor);
    if (atLeast) return judge(`≥ ${atLeast}`, this.median(name) - atLeast);
    const limit = typeof atMost === 'function' ? atMost(this.median) : (atMost ?? Number.NaN);
    return judge(`≤ ${format(limit)}`, limit - this.median(name));
  }

  private ratio(row: string): number {
    const peer = this.bestPeer(row);
    return peer ? this.median(row, peer) / this.median(row) : Number.NaN;
  }

  private bestPeer(row: string): AppName | undefined {
    const measured = (apps: AppName[]): AppName[] => apps.filter((app) => this.has(row, app));
    const peers = measured(row.endsWith('-virtualised') ? ['AI SDK + virtua'] : RIVALS);
    return peers.sort((a, b) => this.median(row, a) - this.median(row, b))[0];
  }

  private measured(scenarios: Scenario[]): Row[] {
    return scenarios.flatMap(({ rows }) => rows).filter(({ name }) => APPS.some((app) => this.has(name, app)));
  }

  private has(row: string, app: AppName): boolean {
    return this.samples.has(`${row} ${app}`);
  }
}

function format(value: number, suffix = ''): string {
  if (Number.isNaN(value)) return '';
  return value.toLocaleString('en', { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 }) + suffix;
}
