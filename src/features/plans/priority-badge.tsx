import { ChevronDown, ChevronsUp, ChevronUp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Priority } from '../../domain/plan.ts';
import { type Status, StatusBadge } from '../../ui/badge.tsx';

const PRIORITIES: Partial<Record<Priority, Status>> = {
  low: { label: 'Low', tone: 'neutral', icon: ChevronDown },
  high: { label: 'High', tone: 'warn', icon: ChevronUp },
  urgent: { label: 'Urgent', tone: 'bad', icon: ChevronsUp },
};

/** Normal priority goes without saying. */
export function PriorityBadge({ priority }: { priority: Priority | undefined }): ReactElement | null {
  const status = priority && PRIORITIES[priority];
  return status ? <StatusBadge status={status} /> : null;
}
