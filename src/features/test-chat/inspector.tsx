import { type KeyboardEvent, type ReactElement, useId, useState } from 'react';
import { useAgent } from '../../hooks/use-agents.ts';
import type { Conversation } from '../../hooks/use-conversation.ts';
import { useEventLog } from '../../hooks/use-inspector.ts';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { AgentTab } from './agent-tab.tsx';
import { EventsTab } from './events-tab.tsx';
import { RunTab } from './run-tab.tsx';

const TABS = ['Agent', 'Run', 'Events'] as const;
const ARROW_STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: TABS.length - 1 };

export function Inspector({ store, agentName }: { store: Conversation; agentName: string }): ReactElement {
  const agent = useAgent(agentName);
  const { events, milestones, dropped } = useEventLog(store);
  const [tab, setTab] = useState<(typeof TABS)[number]>('Agent');
  const id = useId();

  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const next = TABS[(TABS.indexOf(tab) + (ARROW_STEPS[key] ?? 0)) % TABS.length] ?? tab;
    setTab(next);
    document.getElementById(id + next)?.focus();
  };

  return (
    <>
      <div
        role="tablist"
        aria-label="Inspector"
        className="flex h-12 shrink-0 items-center gap-1 border-b px-2"
        onKeyDown={onKeyDown}
      >
        {TABS.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            className="h-8 rounded-md px-3 font-medium text-muted text-sm hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
            onClick={() => setTab(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={id + tab} className="flex min-h-0 flex-1 flex-col">
        {tab === 'Events' ? (
          <EventsTab events={events} dropped={dropped} />
        ) : (
          <ScrollRegion key={tab} label={`${tab} details`} className="flex-1 space-y-2 p-3">
            {tab === 'Agent' ? (
              <AgentTab agent={agent} />
            ) : (
              <RunTab store={store} agentName={agentName} agent={agent} milestones={milestones} />
            )}
          </ScrollRegion>
        )}
      </div>
    </>
  );
}
