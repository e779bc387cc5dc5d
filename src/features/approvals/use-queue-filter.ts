import { useMemo, useState } from 'react';
import type { QueueItem } from '../../domain/queue.ts';
import { useKnownAgents } from '../../hooks/use-agents.ts';
import { useApprovals } from '../../hooks/use-approvals.ts';
import { matcherFor } from '../../ui/fields.tsx';

export interface QueueFilter {
  text: string;
  agentName: string;
  showsDismissed: boolean;
}

export interface FilteredQueue {
  items: readonly QueueItem[];
  filter: QueueFilter;
  setFilter(change: Partial<QueueFilter>): void;
  agentNames: string[];
  dismissedCount: number;
}

export function useQueueFilter(): FilteredQueue {
  const queue = useApprovals();
  const agents = useKnownAgents();
  const [filter, setWholeFilter] = useState<QueueFilter>({ text: '', agentName: '', showsDismissed: false });
  return useMemo(() => {
    const matches = matcherFor(filter.text);
    const titles = new Map(agents?.map(({ name, title }) => [name, title]));
    const textOf = ({ title, agentName = '', plan }: QueueItem): string =>
      [
        title,
        agentName,
        titles.get(agentName),
        plan?.description,
        ...(plan?.tasks.map((task) => task.title) ?? []),
      ].join('\n');
    return {
      items: queue.filter(
        (item) =>
          item.isDismissed === filter.showsDismissed &&
          (!filter.agentName || item.agentName === filter.agentName) &&
          (!filter.text || matches(textOf(item))),
      ),
      filter,
      setFilter: (change) => setWholeFilter((before) => ({ ...before, ...change })),
      agentNames: [...new Set([filter.agentName, ...queue.map((item) => item.agentName ?? '')])].filter(Boolean).sort(),
      dismissedCount: queue.filter((item) => item.isDismissed).length,
    };
  }, [queue, agents, filter]);
}
