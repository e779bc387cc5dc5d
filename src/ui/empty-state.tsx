import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactElement {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-2 p-8 text-center">
      <span className="mb-1 grid size-10 place-items-center rounded-full bg-sunken text-muted">
        <Icon size={20} />
      </span>
      <h2 className="font-semibold">{title}</h2>
      {children && <p className="wrap-anywhere text-muted text-sm">{children}</p>}
      {action && <div className="mt-2">{action}</div>}
    </div>
  );
}

export function Loading({ what }: { what: string }): ReactElement {
  return <p className="m-auto animate-appear-late p-8 text-muted text-sm">Loading {what}…</p>;
}
