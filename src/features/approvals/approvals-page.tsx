import { Archive } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import type { PlanProjection } from '../../domain/plan.ts';
import { useAgentTitles } from '../../hooks/use-agents.ts';
import { useConnection } from '../../hooks/use-approvals.ts';
import { useSettings } from '../../hooks/use-settings.ts';
import { Button } from '../../ui/button.tsx';
import { Loading } from '../../ui/empty-state.tsx';
import { SearchField, Select } from '../../ui/fields.tsx';
import { useFirstPaint } from '../../ui/first-paint.ts';
import { lazy } from '../../ui/lazy.tsx';
import { plural } from '../../ui/plural.ts';
import { useKeys } from '../../ui/use-keys.ts';
import { EmptyQueue } from './empty-queue.tsx';
import { QueueList } from './queue-list.tsx';
import { useQueueFilter } from './use-queue-filter.ts';
import { useSelection } from './use-selection.ts';

const ItemPane = lazy(async () => (await import('./item-pane.tsx')).ItemPane, <Loading what="the item" />);
const BulkDialog = lazy(async () => (await import('./bulk-dialog.tsx')).BulkDialog);

export function ApprovalsPage(): ReactElement {
  const queue = useQueueFilter();
  const { filter, setFilter, dismissedCount } = queue;
  const { hasLoaded } = useConnection();
  // Until the first read is complete a pause could show as running, or a dismissed item as waiting.
  const items = hasLoaded ? queue.items : [];
  const { selected, rowId, step, moveOn } = useSelection(items, useFirstPaint(hasLoaded));
  const titleOf = useAgentTitles();
  const [{ singleKeyShortcuts }] = useSettings();
  const [checkedIds, setCheckedIds] = useState<ReadonlySet<string>>(new Set());
  const [bulk, setBulk] = useState<readonly PlanProjection[]>();

  const toggle = useCallback((id: string) => {
    setCheckedIds((ids) => new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]));
  }, []);
  useKeys(singleKeyShortcuts, { j: () => step(1), k: () => step(-1), x: () => selected && toggle(selected.itemId) });

  const pending = items.flatMap((item) => (item.kind === 'approve' ? [item.plan] : []));
  const checked = pending.filter((plan) => checkedIds.has(plan.key));
  const agentOptions = queue.agentNames.map((name) => [name, titleOf(name)] as const);

  return (
    <>
      <section
        aria-label="Queue"
        className={`flex w-full shrink-0 flex-col md:w-80 md:border-r xl:w-88 ${selected ? 'max-md:hidden' : ''}`}
      >
        <h1 className="sr-only">Approvals</h1>
        <div className="flex h-12 shrink-0 items-center gap-2 border-b px-2">
          <SearchField
            label="Filter the queue"
            placeholder="Filter"
            value={filter.text}
            onChange={(text) => setFilter({ text })}
          />
          <Select
            label="Agent"
            value={filter.agentName}
            options={[['', 'All agents'], ...agentOptions]}
            onChange={(agentName) => setFilter({ agentName })}
          />
        </div>
        {items.length > 0 ? (
          <QueueList items={items} selectedId={rowId} checkedIds={checkedIds} onCheck={toggle} />
        ) : (
          <EmptyQueue {...queue} />
        )}
        <div className="flex flex-wrap items-center gap-1 border-t p-2 empty:hidden">
          {checked.length > 0 && (
            <>
              <Button variant="primary" onClick={() => setBulk(checked)}>
                Review {plural(checked.length, 'plan')}
              </Button>
              <Button variant="quiet" onClick={() => setCheckedIds(new Set(pending.map((plan) => plan.key)))}>
                Select all
              </Button>
              <Button variant="quiet" onClick={() => setCheckedIds(new Set())}>
                Clear
              </Button>
            </>
          )}
          {checked.length === 0 && (dismissedCount > 0 || filter.showsDismissed) && (
            <Button
              variant="quiet"
              icon={Archive}
              onClick={() => setFilter({ showsDismissed: !filter.showsDismissed })}
            >
              {filter.showsDismissed ? 'Back to the queue' : `Show ${dismissedCount} dismissed`}
            </Button>
          )}
        </div>
      </section>

      {selected ? <ItemPane {...selected} onHandled={moveOn} /> : <div className="flex-1 bg-canvas max-md:hidden" />}

      {bulk && <BulkDialog plans={bulk} onClose={() => setBulk(undefined)} />}
    </>
  );
}
