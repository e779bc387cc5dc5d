import { memo, type ReactElement, useDeferredValue, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import type { ChatEvent } from '../../domain/chat-event.ts';
import { toDate } from '../../domain/time.ts';
import { matcherFor, SearchField, Select } from '../../ui/fields.tsx';
import { JsonView } from '../../ui/json-view/json-view.tsx';
import { plural } from '../../ui/plural.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

const KINDS = [
  ['all', 'Everything'],
  ['no-chunks', 'Without chunks'],
  ['logs', 'Server logs'],
] as const;
type Kind = (typeof KINDS)[number][0];

const isOfKind = ({ type }: ChatEvent, kind: Kind): boolean =>
  kind === 'all' || (kind === 'logs' ? type === 'log' : !type.endsWith('_chunk'));

function summaryOf(event: ChatEvent): string {
  switch (event.type) {
    case 'text_chunk':
    case 'thought_chunk':
      return event.text;
    case 'tool_call_started':
    case 'tool_call_completed':
      return `${event.functionName ?? ''} ${event.toolCallId}`;
    case 'log':
      return `${event.level} ${event.module ?? ''} ${event.message}`;
    case 'done':
      return `${event.finishReason ?? ''} ${event.content ?? ''}`;
    case 'waiting':
      return event.reason ?? '';
    case 'failed':
      return event.error;
    case 'unknown':
      return event.raw;
    default:
      return '';
  }
}

const EventRow = memo(function EventRow({ event }: { event: ChatEvent }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <div data-testid="event-row" className="border-b">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex h-7 w-full items-center gap-2 px-3 text-left font-mono text-xs -outline-offset-2 hover:bg-sunken"
        onClick={() => setOpen(!isOpen)}
      >
        <span className="text-muted">{toDate(event.at).toISOString().slice(14, 23)}</span>
        <span className="font-semibold">{event.type}</span>
        <span className="truncate text-muted">
          <VisibleText text={summaryOf(event).slice(0, 120)} />
        </span>
      </button>
      {isOpen && (
        <div className="px-3 pb-2">
          <JsonView value={{ ...event, at: undefined }} fileName={`${event.type}.json`} />
        </div>
      )}
    </div>
  );
});

export function EventsTab({ events, dropped }: { events: readonly ChatEvent[]; dropped: number }): ReactElement {
  const [text, setText] = useState('');
  const [kind, setKind] = useState<Kind>('all');
  const search = useDeferredValue(text);
  const shown = useMemo(() => {
    const matches = matcherFor(search);
    return events.filter((event) => isOfKind(event, kind) && (!search || matches(`${event.type} ${summaryOf(event)}`)));
  }, [events, kind, search]);
  return (
    <>
      <div className="flex gap-2 p-3 pb-1">
        <SearchField label="Filter events" value={text} onChange={setText} />
        <Select label="Kind of event" value={kind} options={KINDS} onChange={setKind} />
      </div>
      <p data-testid="event-count" className="border-b px-3 pb-2 text-muted text-xs tabular-nums">
        {events.length === 0
          ? 'Events show as they arrive. The server does not replay earlier ones.'
          : `${shown.length} of ${plural(events.length, 'event')}`}
        {dropped > 0 && `; the first ${dropped} were dropped`}
      </p>
      <div className="min-h-0 flex-1 overflow-y-auto contain-strict">
        <Virtualizer data={shown} as="ul" item="li" itemSize={29}>
          {(event, index) => <EventRow key={`${index} ${event.at}`} event={event} />}
        </Virtualizer>
      </div>
    </>
  );
}
