import type { ReactElement } from 'react';

export function Kbd({ children }: { children: string }): ReactElement {
  return (
    <kbd className="inline-grid h-5 min-w-5 place-items-center rounded border bg-sunken px-1 font-sans text-muted text-xs">
      {children}
    </kbd>
  );
}
