import { CircleDashed, Radio, RefreshCw, WifiOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useConnection } from '../hooks/use-approvals.ts';
import { type Status, StatusBadge } from '../ui/badge.tsx';

const STATUSES: Record<ReturnType<typeof useConnection>['connection'], Status> = {
  connecting: { label: 'Connecting', tone: 'neutral', icon: CircleDashed },
  live: { label: 'Live', tone: 'good', icon: Radio },
  polling: { label: 'Polling', tone: 'neutral', icon: RefreshCw },
  reconnecting: { label: 'Reconnecting', tone: 'warn', icon: WifiOff },
};

export function ConnectionStatus(): ReactElement {
  const { connection } = useConnection();
  const hint =
    connection === 'polling' ? 'The WebSocket cannot connect, so changes are fetched every few seconds.' : undefined;
  return (
    <span role="status" data-testid="connection" data-status={connection} title={hint} className="flex">
      <StatusBadge status={STATUSES[connection]} />
    </span>
  );
}

export function ConnectionBanner(): ReactElement | null {
  const { problem } = useConnection();
  if (!problem) return null;
  return (
    <p className="wrap-anywhere border-b bg-warn-soft px-3 py-1.5 text-center text-sm text-warn">
      {problem} What you see may be out of date. Trying again…
    </p>
  );
}
