import { CircleAlert, CirclePause, Clock, Hand, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ReactElement, useEffectEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { QUEUE_KINDS, type QueueItem, type QueueKind } from '../../domain/queue.ts';
import { useAgentTitles } from '../../hooks/use-agents.ts';
import { QueueRow } from './queue-row.tsx';

const GROUPS: Record<QueueKind, [string, LucideIcon]> = {
  approve: ['To approve', Clock],
  continue: ['To continue', CirclePause],
  manual: ['Your move', Hand],
  failed: ['Failed', CircleAlert],
  running: ['Running', LoaderCircle],
};

type Row = QueueItem | { group: QueueKind; count: number };

interface QueueListProps {
  items: readonly QueueItem[];
  selectedId: string | undefined;
  checkedIds: ReadonlySet<string>;
  onCheck: (id: string) => void;
}

function GroupHeading({ group, count }: { group: QueueKind; count: number }): ReactElement {
  const [label, Icon] = GROUPS[group];
  return (
    <h2 className="flex h-8 items-center gap-2.5 border-b bg-canvas px-3 font-medium text-muted text-xs">
      <Icon size={14} />
      {label}
      <span className="tabular-nums">{count}</span>
    </h2>
  );
}

export function QueueList({ items, selectedId, checkedIds, onCheck }: QueueListProps): ReactElement {
  const titleOf = useAgentTitles();
  const list = useRef<VirtualizerHandle>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(
    () =>
      QUEUE_KINDS.flatMap((group): Row[] => {
        const members = items.filter((item) => item.kind === group);
        return members.length > 0 ? [{ group, count: members.length }, ...members] : [];
      }),
    [items],
  );

  const reveal = useEffectEvent((id: string | undefined) => {
    const index = rows.findIndex((row) => 'id' in row && row.id === id);
    if (index >= 0) list.current?.scrollToIndex(index === 1 ? 0 : index, { align: 'nearest' });
    // A focus ring left on another row would look like the selection.
    if (document.activeElement?.matches('[data-testid=approval-row] a')) {
      scroller.current?.querySelector<HTMLElement>('[aria-current]')?.focus({ preventScroll: true });
    }
  });
  useLayoutEffect(() => reveal(selectedId), [selectedId]);

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto contain-strict">
      <Virtualizer ref={list} data={rows} as="ul" item="li" itemSize={66}>
        {(row) =>
          'group' in row ? (
            <GroupHeading key={row.group} {...row} />
          ) : (
            <QueueRow
              key={row.id}
              item={row}
              agentTitle={titleOf(row.agentName)}
              isSelected={row.id === selectedId}
              isChecked={checkedIds.has(row.id)}
              onCheck={onCheck}
            />
          )
        }
      </Virtualizer>
    </div>
  );
}
