import { memo, type ReactElement } from 'react';
import type { TimelineRow } from '../../domain/timeline.ts';
import type { Conversation } from '../../hooks/use-conversation.ts';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { lazy } from '../../ui/lazy.tsx';
import { Notice } from '../../ui/notice.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { Answer, Thought } from './agent-text.tsx';
import { PersonMessage, UnsentBubble } from './person-message.tsx';

// Many conversations have none of these.
const PlanCard = lazy(
  async () => (await import('../plans/plan-card.tsx')).PlanCard,
  <div className="h-80 rounded-xl border" />,
);
const PlanLink = lazy(
  async () => (await import('./plan-link.tsx')).PlanLink,
  <div className="h-9.5 rounded-lg border" />,
);
const ToolCallRow = lazy(
  async () => (await import('../activity/tool-call-row.tsx')).ToolCallRow,
  <div className="h-9.5 rounded-lg border" />,
);

export const COLUMN = 'mx-auto w-full max-w-3xl px-4';

export interface RowContext {
  store: Conversation;
  /** The queue shows the plan and its buttons already. */
  isBesideQueue: boolean;
  onEdit: (text: string) => void;
}

function Content({ row, store, isBesideQueue, onEdit }: RowContext & { row: TimelineRow }): ReactElement {
  switch (row.kind) {
    case 'answer':
      return <Answer store={store} row={row} />;
    case 'thought':
      return <Thought store={store} row={row} />;
    case 'person':
      return <PersonMessage store={store} message={row.message} />;
    case 'unsent':
      return <UnsentBubble store={store} message={row.message} onEdit={onEdit} />;
    case 'plan':
      return isBesideQueue ? <PlanLink plan={row.plan} /> : <PlanCard plan={row.plan} />;
    case 'tool':
      return <ToolCallRow call={row.call} outcome={row.outcome} ranBeforeApproval={row.ranBeforeApproval} />;
    case 'unreadable':
      return (
        <Notice tone="warn" title="One message cannot be shown">
          The server holds <VisibleText text={`${row.problem} at ${row.path}.`} />
        </Notice>
      );
  }
}

function isShallowEqual(a: object, b: object): boolean {
  const values = Object.values(b);
  return Object.keys(a).length === values.length && Object.values(a).every((value, index) => value === values[index]);
}

/** The timeline is rebuilt whenever a row comes or goes, so rows are compared by their fields. */
export const Row = memo(
  function Row(props: RowContext & { row: TimelineRow }): ReactElement {
    return (
      <div className={`${COLUMN} py-1.5`}>
        <ErrorBoundary what="This message">
          <Content {...props} />
        </ErrorBoundary>
      </div>
    );
  },
  ({ row: before, ...contextBefore }, { row, ...context }) =>
    isShallowEqual(before, row) && isShallowEqual(contextBefore, context),
);
