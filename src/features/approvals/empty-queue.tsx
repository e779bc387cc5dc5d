import { ArchiveRestore, CheckCheck, SearchX, WifiOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useConnection } from '../../hooks/use-approvals.ts';
import { Button, buttonClass } from '../../ui/button.tsx';
import { EmptyState, Loading } from '../../ui/empty-state.tsx';
import { Link } from '../../ui/router.tsx';
import type { FilteredQueue } from './use-queue-filter.ts';

/** "All clear" is said only by a console that is in touch with its server. */
export function EmptyQueue({ filter, setFilter }: FilteredQueue): ReactElement {
  const { connection, hasLoaded } = useConnection();
  if (connection === 'reconnecting') {
    return (
      <EmptyState icon={WifiOff} title="The queue is not known">
        Work may be waiting. It will show as soon as the server answers.
      </EmptyState>
    );
  }
  if (!hasLoaded) return <Loading what="the queue" />;
  if (filter.text || filter.agentName) {
    return (
      <EmptyState
        icon={SearchX}
        title="Nothing matches"
        action={<Button onClick={() => setFilter({ text: '', agentName: '' })}>Clear the filter</Button>}
      />
    );
  }
  if (filter.showsDismissed) return <EmptyState icon={ArchiveRestore} title="Nothing is dismissed" />;
  return (
    <EmptyState
      icon={CheckCheck}
      title="All clear"
      action={
        <Link href="/chats" className={buttonClass()}>
          Start a chat
        </Link>
      }
    >
      Nothing is waiting for you. New plans and step pauses appear here as they happen.
    </EmptyState>
  );
}
