import { CircleAlert, Download, ScrollText, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import { type LogEntry, OUTCOME_LABELS } from '../../domain/decision-log.ts';
import { useAgentTitles } from '../../hooks/use-agents.ts';
import { useDecisionLog } from '../../hooks/use-decision-log.ts';
import { Button } from '../../ui/button.tsx';
import { download } from '../../ui/download.ts';
import { EmptyState, Loading } from '../../ui/empty-state.tsx';
import { matcherFor, SearchField, Select } from '../../ui/fields.tsx';
import { plural } from '../../ui/plural.ts';
import { DecisionRow } from './decision-row.tsx';
import { toCsv, toJson } from './export-log.ts';

const PERIODS = [
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['365', 'Last year'],
  ['', 'All time'],
] as const;
const ACTIONS = [
  ['', 'Any decision'],
  ['approve', 'Approve'],
  ['reject', 'Reject'],
] as const;

const textOf = ({ title, feedback, decidedBy, agentName, tasks }: LogEntry): string =>
  [title, feedback, decidedBy, agentName, ...tasks.map((task) => task.title)].join('\n');

export function DecisionsPage(): ReactElement {
  const [filter, setFilter] = useState({ days: '30', text: '', agentName: '', action: '', outcome: '' });
  const set = (name: keyof typeof filter) => (value: string) => setFilter({ ...filter, [name]: value });
  const { data: log, error, refetch } = useDecisionLog(Number(filter.days) || undefined);
  const titleOf = useAgentTitles();

  const agentNames = useMemo(() => [...new Set(log?.flatMap((entry) => entry.agentName ?? []))].sort(), [log]);
  const entries = useMemo(() => {
    const matches = matcherFor(filter.text);
    const isWanted = (entry: LogEntry): boolean =>
      (['agentName', 'action', 'outcome'] as const).every((name) => !filter[name] || entry[name] === filter[name]) &&
      (!filter.text || matches(textOf(entry)));
    return log?.filter(isWanted) ?? [];
  }, [log, filter]);

  const body = (): ReactNode => {
    if (error)
      return (
        <EmptyState
          icon={CircleAlert}
          title="The decisions could not be loaded"
          action={<Button onClick={() => refetch()}>Try again</Button>}
        >
          {error.message}
        </EmptyState>
      );
    if (!log) return <Loading what="your decisions" />;
    if (log.length === 0)
      return (
        <EmptyState icon={ScrollText} title="No decisions in this period">
          Each plan that you approve or reject is recorded here.
        </EmptyState>
      );
    if (entries.length === 0)
      return (
        <EmptyState icon={SearchX} title="Nothing matches">
          Try fewer filters or a longer period.
        </EmptyState>
      );
    return (
      <div className="min-h-0 flex-1 overflow-y-auto contain-strict">
        <Virtualizer data={entries} as="ul" item="li">
          {(entry) => <DecisionRow key={entry.id} entry={entry} agentTitle={titleOf(entry.agentName)} />}
        </Virtualizer>
      </div>
    );
  };
  const fileName = `decisions-${new Date().toISOString().slice(0, 10)}`;

  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col">
      <div className="flex flex-wrap items-center gap-2 px-4 pt-4 md:pt-6">
        <h1 className="font-semibold text-lg">Decisions</h1>
        <p className="flex-1 text-muted text-sm tabular-nums">{log && plural(entries.length, 'record')}</p>
        <div className="flex gap-2">
          <Button
            icon={Download}
            disabled={entries.length === 0}
            onClick={() => download(`${fileName}.csv`, toCsv(entries), 'text/csv')}
          >
            Export CSV
          </Button>
          <Button
            icon={Download}
            disabled={entries.length === 0}
            onClick={() => download(`${fileName}.json`, toJson(entries), 'application/json')}
          >
            Export JSON
          </Button>
        </div>
      </div>
      <div className="flex flex-wrap gap-2 border-b px-4 py-3 max-sm:*:max-w-none max-sm:*:grow max-sm:*:basis-2/5">
        <SearchField label="Filter decisions" value={filter.text} onChange={set('text')} />
        <Select label="Period" value={filter.days} options={PERIODS} onChange={set('days')} />
        <Select
          label="Agent"
          value={filter.agentName}
          options={[['', 'All agents'], ...agentNames.map((name) => [name, titleOf(name)] as const)]}
          onChange={set('agentName')}
        />
        <Select label="Decision" value={filter.action} options={ACTIONS} onChange={set('action')} />
        <Select
          label="Outcome"
          value={filter.outcome}
          options={[['', 'Any outcome'], ...Object.entries(OUTCOME_LABELS)]}
          onChange={set('outcome')}
        />
      </div>
      {body()}
    </div>
  );
}
