import { CircleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';

export function StartFailure({ problem }: { problem: string }): ReactElement {
  return (
    <main className="flex min-h-dvh">
      <div role="alert" className="m-auto">
        <EmptyState
          icon={CircleAlert}
          title="Countersign cannot start"
          action={<Button onClick={() => location.reload()}>Try again</Button>}
        >
          {problem}
        </EmptyState>
      </div>
    </main>
  );
}
