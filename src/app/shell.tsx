import { FlaskConical, Inbox, type LucideIcon, MessagesSquare, ScrollText } from 'lucide-react';
import type { ReactElement } from 'react';
import { useWaitingCount } from '../hooks/use-approvals.ts';
import { Announcer } from '../ui/announcer.tsx';
import { useFirstPaint } from '../ui/first-paint.ts';
import { lazy } from '../ui/lazy.tsx';
import { Link } from '../ui/router.tsx';
import { ConnectionBanner, ConnectionStatus } from './connection-status.tsx';
import { Routes, type Section, useSection } from './routes.tsx';

const HeaderExtras = lazy(async () => (await import('./header-extras.tsx')).HeaderExtras);

const LINKS: [Section, string, LucideIcon][] = [
  ['approvals', 'Approvals', Inbox],
  ['chats', 'Chats', MessagesSquare],
  ['decisions', 'Decisions', ScrollText],
  ['test', 'Test', FlaskConical],
];

function Navigation(): ReactElement {
  const current = useSection();
  const waiting = useWaitingCount();
  return (
    <nav aria-label="Main" className="flex min-w-0 flex-1 gap-0.5">
      {LINKS.map(([section, label, Icon]) => (
        <Link
          key={section}
          href={`/${section}`}
          aria-current={section === current ? 'page' : undefined}
          className="group flex h-8 items-center gap-1.5 rounded-md px-2.5 font-medium text-muted text-sm hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          <Icon size={15} />
          <span className="max-md:not-group-aria-[current]:sr-only">{label}</span>
          {section === 'approvals' && waiting > 0 && (
            <span className="rounded-full bg-accent px-1.5 font-semibold text-on-accent text-xs tabular-nums">
              {waiting}
              <span className="sr-only"> waiting</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}

export function Shell(): ReactElement {
  const hasPainted = useFirstPaint(false);
  return (
    <div className="flex h-dvh flex-col overflow-clip">
      <header className="isolate flex h-12 shrink-0 items-center gap-1 border-b px-2 md:gap-3 md:px-3">
        <span className="flex items-center gap-2 pr-2 font-semibold max-md:hidden">
          <img src="./icon.svg" alt="" width={22} height={22} />
          Countersign
        </span>
        <Navigation />
        <ConnectionStatus />
        <div className="min-w-8">{hasPainted && <HeaderExtras />}</div>
      </header>
      <ConnectionBanner />
      <main className="flex min-h-0 flex-1 bg-surface">
        <Routes />
      </main>
      <Announcer />
    </div>
  );
}
