import {
  Ban,
  Circle,
  CircleCheck,
  CircleHelp,
  CircleX,
  LoaderCircle,
  MessageSquarePlus,
  TriangleAlert,
} from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { TaskDiff, WordChange } from '../../domain/plan-diff.ts';
import { Badge, type Status } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { FIELD } from '../../ui/fields.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { PriorityBadge } from './priority-badge.tsx';

const STATUSES = new Map<string, Status>([
  ['pending', { label: 'Not started', tone: 'neutral', icon: Circle }],
  ['in_progress', { label: 'In progress', tone: 'accent', icon: LoaderCircle }],
  ['completed', { label: 'Done', tone: 'good', icon: CircleCheck }],
  ['cancelled', { label: 'Cancelled', tone: 'neutral', icon: Ban }],
  ['failed', { label: 'Failed', tone: 'bad', icon: CircleX }],
]);
const UNFINISHED: Status = { label: 'Started, not finished', tone: 'warn', icon: TriangleAlert };
const ICON_COLOURS = {
  neutral: 'text-muted',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

export function Words({ text, changes }: { text: string; changes?: WordChange[] }): ReactNode {
  if (!changes) return <VisibleText text={text} />;
  return changes.map((part, index) => {
    const Tag = part.change === 'added' ? 'ins' : part.change === 'removed' ? 'del' : 'span';
    const style = { ins: 'bg-good-soft text-good', del: 'mr-0.5 bg-bad-soft text-bad', span: '' }[Tag];
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text have no identity but their place
      <Tag key={index} className={style}>
        <VisibleText text={part.text} />
      </Tag>
    );
  });
}

export interface TaskNote {
  text: string;
  onChange(text: string): void;
}

function NoteField({ number, note }: { number: number; note: TaskNote }): ReactElement {
  const [wasOpened, setOpened] = useState(false);
  if (!wasOpened && !note.text) {
    return (
      <Button
        variant="quiet"
        isSmall
        icon={MessageSquarePlus}
        className="-ml-2"
        aria-label={`Add a note on task ${number}`}
        onClick={() => setOpened(true)}
      >
        Add a note
      </Button>
    );
  }
  return (
    <input
      // biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus
      autoFocus={wasOpened}
      aria-label={`Note on task ${number}`}
      placeholder="What should change in this task?"
      dir="auto"
      value={note.text}
      className={`${FIELD} mt-1 w-full`}
      onFocus={() => setOpened(true)}
      onChange={(event) => note.onChange(event.target.value)}
    />
  );
}

interface TaskRowProps {
  row: TaskDiff;
  isUnfinished: boolean;
  note?: TaskNote;
  action?: ReactNode;
}

export function TaskRow({ row, isUnfinished, note, action }: TaskRowProps): ReactElement {
  const { task, number, change } = row;
  const isRemoved = change === 'removed';
  const {
    label,
    tone,
    icon: Icon,
  } = (isUnfinished ? UNFINISHED : STATUSES.get(task.status)) ?? {
    label: task.status,
    tone: 'neutral',
    icon: CircleHelp,
  };
  const Title = isRemoved ? 'del' : 'span';
  return (
    <li
      data-testid={isRemoved ? 'plan-task-removed' : 'plan-task'}
      data-status={task.status}
      className="flex gap-2.5 px-4 py-2.5 [contain-intrinsic-size:auto_4rem] nth-[n+40]:[content-visibility:auto]"
    >
      <Icon size={16} className={`mt-0.5 shrink-0 ${isRemoved ? 'invisible' : ICON_COLOURS[tone]}`} />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <p className={`wrap-anywhere font-medium ${isRemoved ? 'text-muted' : ''}`}>
            {!isRemoved && <span className="text-muted tabular-nums">{number}. </span>}
            <Title dir="auto">
              <Words text={task.title} changes={row.title} />
            </Title>
          </p>
          {!isRemoved && <PriorityBadge priority={task.priority} />}
          {change === 'added' && <Badge tone="good">Added</Badge>}
          {isRemoved && <Badge tone="bad">Removed</Badge>}
          {(row.title || row.description) && <Badge tone="accent">Reworded</Badge>}
          {row.movedFrom && <Badge tone="accent">Moved from {row.movedFrom}</Badge>}
          {row.priorityWas && (
            <Badge tone="accent">{`Priority ${row.priorityWas} → ${task.priority ?? 'normal'}`}</Badge>
          )}
          {task.isUnapproved && (
            <Badge tone="warn" icon={TriangleAlert}>
              Added later, not approved
            </Badge>
          )}
        </div>
        {!isRemoved && (task.description || row.description) && (
          <p dir="auto" className="wrap-anywhere mt-0.5 whitespace-pre-wrap text-muted text-sm">
            <Words text={task.description ?? ''} changes={row.description} />
          </p>
        )}
        {note && !isRemoved && <NoteField number={number} note={note} />}
      </div>
      {!isRemoved && (
        <span
          className={
            task.status === 'pending' && !isUnfinished ? 'sr-only' : `mt-0.5 shrink-0 text-xs ${ICON_COLOURS[tone]}`
          }
        >
          {label}
        </span>
      )}
      {action}
    </li>
  );
}
