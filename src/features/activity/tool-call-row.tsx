import {
  ChevronRight,
  CircleCheck,
  CircleHelp,
  CircleX,
  LoaderCircle,
  ShieldBan,
  TriangleAlert,
  Wrench,
} from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { toDate } from '../../domain/time.ts';
import type { ToolCallInfo, ToolOutcome } from '../../domain/tool-call.ts';
import { Badge, type Status, StatusBadge } from '../../ui/badge.tsx';
import { JsonView } from '../../ui/json-view/json-view.tsx';
import { formatDuration, useElapsed } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

// A longer error gets the bounded preview.
const PLAIN_ERROR_LENGTH = 1000;

export const TOOL_STATUSES: Record<ToolOutcome, Status> = {
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  completed: { label: 'Done', tone: 'good', icon: CircleCheck },
  'returned-error': { label: 'Returned an error', tone: 'warn', icon: TriangleAlert },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  refused: { label: 'Refused, not run', tone: 'warn', icon: ShieldBan },
  unknown: { label: 'No result seen', tone: 'neutral', icon: CircleHelp },
};

function RunningTime({ call }: { call: ToolCallInfo }): ReactNode {
  return `${Math.floor(useElapsed(toDate(call.startedAt), () => 1000) / 1000)} s`;
}

export function ToolPart({ label, value, name }: { label: string; value: unknown; name: string }): ReactElement {
  return (
    <div className="space-y-1">
      <p className="font-medium text-muted text-xs">{label}</p>
      {value === undefined ? (
        <p className="text-muted text-sm">The server did not send it.</p>
      ) : (
        <JsonView value={value} fileName={`${name}-${label.toLowerCase()}.json`} />
      )}
    </div>
  );
}

export function ToolError({ error, name }: { error: string | undefined; name: string }): ReactElement {
  if (!error || error.length > PLAIN_ERROR_LENGTH) return <ToolPart label="Error" value={error} name={name} />;
  return (
    <p dir="auto" className="wrap-anywhere whitespace-pre-wrap rounded-md bg-bad-soft px-3 py-2 text-bad text-sm">
      <VisibleText text={error} />
    </p>
  );
}

interface ToolCallRowProps {
  call: ToolCallInfo;
  outcome: ToolOutcome;
  ranBeforeApproval: boolean;
}

/** Open while it runs and when it went wrong, one line when it is done, unless the reader has chosen. */
export function ToolCallRow({ call, outcome, ranBeforeApproval }: ToolCallRowProps): ReactElement {
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? (outcome !== 'completed' && outcome !== 'unknown');
  const name = call.functionName || 'tool';
  return (
    <div data-testid="tool-call" data-status={outcome} className="rounded-lg border">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex min-h-9 w-full flex-wrap items-center gap-x-2 gap-y-1 rounded-lg px-2.5 py-1.5 text-left hover:bg-sunken"
        onClick={() => setChoice(!isOpen)}
      >
        <ChevronRight size={14} className={`shrink-0 text-muted ${isOpen ? 'rotate-90' : ''}`} />
        <Wrench size={13} className="shrink-0 text-muted" />
        <span className="wrap-anywhere min-w-16 flex-1 font-mono text-xs">
          <VisibleText text={name} />
        </span>
        {ranBeforeApproval && (
          <Badge tone="warn" icon={TriangleAlert}>
            Ran before approval
          </Badge>
        )}
        <span className="text-muted text-xs tabular-nums">
          {outcome === 'running' ? (
            <RunningTime call={call} />
          ) : (
            call.durationMs !== undefined && formatDuration(call.durationMs)
          )}
        </span>
        <StatusBadge status={TOOL_STATUSES[outcome]} />
      </button>
      {isOpen && (
        <div className="space-y-2 border-t p-2.5">
          {outcome === 'running' && call.progress && (
            <p data-testid="tool-progress" className="wrap-anywhere text-sm">
              <VisibleText text={call.progress} />
            </p>
          )}
          <ToolPart label="Arguments" value={call.arguments} name={name} />
          {call.status === 'completed' && <ToolPart label="Result" value={call.result} name={name} />}
          {call.status === 'failed' && <ToolError error={call.error} name={name} />}
        </div>
      )}
    </div>
  );
}
