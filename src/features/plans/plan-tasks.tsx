import { Play } from 'lucide-react';
import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { isOpenTask, isUnfinished, type PlanProjection, taskKey } from '../../domain/plan.ts';
import { diffTasks, diffWords, isUnchanged, type TaskDiff } from '../../domain/plan-diff.ts';
import { STEP_PREFIX } from '../../domain/step-message.ts';
import { usePlanDetails } from '../../hooks/use-plan-details.ts';
import { useUnsent, useWorkActions } from '../../hooks/use-work-actions.ts';
import { Button } from '../../ui/button.tsx';
import { plural } from '../../ui/plural.ts';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { ActionButton } from './action-button.tsx';
import { type TaskNote, TaskRow, Words } from './task-row.tsx';
import type { Rejection } from './use-rejection.ts';

interface PlanTasksProps {
  plan: PlanProjection;
  /** Given while feedback is being written, which puts a note on each task. */
  rejection?: Rejection;
}

function TaskList({ plan, rejection, rows }: PlanTasksProps & { rows: TaskDiff[] }): ReactElement {
  const { startTask } = useWorkActions();
  const isStarting = (useUnsent(plan.conversationPath, STEP_PREFIX)?.state ?? 'failed') !== 'failed';
  const canRun = plan.phase?.name === 'idle' && plan.phase.canRunTasks;

  const noteOn = ({ task }: TaskDiff): TaskNote | undefined => {
    if (!rejection) return undefined;
    const { feedback, setFeedback } = rejection;
    const key = taskKey(task);
    const text = Object.hasOwn(feedback.taskNotes, key) ? (feedback.taskNotes[key] ?? '') : '';
    return {
      text,
      onChange: (next) => setFeedback({ ...feedback, taskNotes: { ...feedback.taskNotes, [key]: next } }),
    };
  };
  const runButton = ({ task, number }: TaskDiff): ReactNode =>
    canRun &&
    isOpenTask(task) && (
      <ActionButton
        isSmall
        icon={Play}
        data-testid="plan-run-task"
        className="shrink-0 self-start"
        disabled={isStarting}
        onAct={() => void startTask(plan, task)}
      >
        Run task {number}
      </ActionButton>
    );

  return (
    <ol aria-label="Tasks" className="divide-y border-t">
      {rows.map((row) => (
        <TaskRow
          key={`${row.change === 'removed'} ${row.number}`}
          row={row}
          isUnfinished={row.change !== 'removed' && isUnfinished(row.task, plan)}
          note={noteOn(row)}
          action={runButton(row)}
        />
      ))}
    </ol>
  );
}

const plainRows = ({ tasks }: PlanProjection): TaskDiff[] =>
  tasks.map((task, index) => ({ task, change: 'kept', number: index + 1 }));

function Revision({ previous, ...props }: PlanTasksProps & { previous: PlanProjection }): ReactElement {
  const { plan } = props;
  const [showsChanges, setShowsChanges] = useState(true);
  usePlanDetails(previous);
  const diff = useMemo(() => diffTasks(previous.tasks, plan.tasks), [previous.tasks, plan.tasks]);
  const changed = diff.filter((row) => !isUnchanged(row)).length;
  const feedback = previous.note?.action === 'reject' ? previous.note.feedback : undefined;
  const headings = [
    { label: 'Title', changes: diffWords(previous.title, plan.title) },
    { label: 'Description', changes: diffWords(previous.description, plan.description) },
  ].filter(({ changes }) => showsChanges && changes);
  return (
    <div data-testid={showsChanges ? 'plan-diff' : undefined}>
      <div className="space-y-2 border-t bg-sunken px-4 py-2.5 text-sm">
        {feedback && (
          <blockquote className="border-accent border-l-2 pl-2.5">
            <p className="text-muted text-xs">You asked</p>
            <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
              <VisibleText text={feedback} />
            </p>
          </blockquote>
        )}
        <div className="flex items-center justify-between gap-2">
          <p className="font-medium">
            {changed > 0 ? plural(changed, 'task') : 'No task'} changed since revision {previous.revision}
          </p>
          <Button isSmall className="shrink-0" onClick={() => setShowsChanges(!showsChanges)}>
            {showsChanges ? 'Hide changes' : 'Show changes'}
          </Button>
        </div>
        {headings.map(({ label, changes }) => (
          <p key={label} className="wrap-anywhere">
            <span className="text-muted">{label}: </span>
            <Words text="" changes={changes} />
          </p>
        ))}
      </div>
      <TaskList {...props} rows={showsChanges ? diff : plainRows(plan)} />
    </div>
  );
}

/** A revision that waits for a decision opens on what changed. */
export function PlanTasks(props: PlanTasksProps): ReactElement {
  const { plan } = props;
  return plan.previous && plan.requiresApproval ? (
    <Revision {...props} previous={plan.previous} />
  ) : (
    <TaskList {...props} rows={plainRows(plan)} />
  );
}
