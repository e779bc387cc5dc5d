import {
  Ban,
  Check,
  ChevronRight,
  CircleCheck,
  CircleHelp,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Trash2,
  TriangleAlert,
  X,
} from 'lucide-react';
import { memo, type ReactElement, useState } from 'react';
import { type LogEntry, OUTCOME_LABELS, type Outcome } from '../../domain/decision-log.ts';
import { nodeName } from '../../domain/paths.ts';
import { toDate } from '../../domain/time.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { plural } from '../../ui/plural.ts';
import { Link } from '../../ui/router.tsx';
import { formatMoment } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

const OUTCOME_STYLES: Record<Outcome, [Tone, LucideIcon]> = {
  completed: ['good', CircleCheck],
  in_progress: ['neutral', LoaderCircle],
  rejected: ['neutral', Ban],
  cancelled: ['neutral', Ban],
  unconfirmed: ['warn', TriangleAlert],
  failed: ['bad', CircleX],
  overtaken: ['warn', TriangleAlert],
  deleted: ['neutral', Trash2],
};

export const DecisionRow = memo(function DecisionRow({
  entry,
  agentTitle,
}: {
  entry: LogEntry;
  agentTitle: string;
}): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [tone, icon] = OUTCOME_STYLES[entry.outcome];
  const ActionIcon = entry.action ? { approve: Check, reject: X }[entry.action] : CircleHelp;
  return (
    <div data-testid="decision-row" data-outcome={entry.outcome} className="border-b">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex w-full items-start gap-2.5 px-4 py-2.5 text-left -outline-offset-2 hover:bg-sunken"
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight size={14} className={`mt-1 shrink-0 text-muted ${isOpen ? 'rotate-90' : ''}`} />
        <span className="min-w-0 flex-1 space-y-0.5">
          <span className="wrap-anywhere block font-medium">
            <VisibleText text={entry.title} />
          </span>
          <span className="flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
            <ActionIcon size={12} />
            <span className="font-medium text-ink">
              {entry.action ? { approve: 'Approve', reject: 'Reject' }[entry.action] : 'Decided'}
            </span>
            {[
              entry.decidedBy ?? 'In another client',
              formatMoment(toDate(entry.at), true),
              agentTitle,
              plural(entry.tasks.length, 'task'),
            ].join(' · ')}
          </span>
          {entry.feedback && (
            <span
              className={`wrap-anywhere mt-1.5 whitespace-pre-wrap border-l-2 pl-2 text-sm ${isOpen ? 'block' : 'line-clamp-2'}`}
            >
              <VisibleText text={entry.feedback} />
            </span>
          )}
        </span>
        <Badge tone={tone} icon={icon}>
          {OUTCOME_LABELS[entry.outcome]}
        </Badge>
      </button>
      {isOpen && (
        <div className="space-y-2 pr-4 pb-3 pl-10 text-sm">
          {entry.failure && <p className="wrap-anywhere text-bad">{entry.failure}</p>}
          <ol aria-label="Tasks as they were seen" className="list-inside list-decimal space-y-1">
            {entry.tasks.map((task, index) => (
              <li key={task.taskId ?? index} className="wrap-anywhere">
                <VisibleText text={task.title} />
                {task.description && (
                  <span className="text-muted">
                    : <VisibleText text={task.description} />
                  </span>
                )}
              </li>
            ))}
          </ol>
          {entry.outcome !== 'deleted' && (
            <Link href={`/chat/${nodeName(entry.conversationPath)}`} className={buttonClass('secondary', true)}>
              Open chat
            </Link>
          )}
        </div>
      )}
    </div>
  );
});
