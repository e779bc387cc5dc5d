import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-sunken text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export type Tone = keyof typeof TONES;

/** A status is always an icon and a word, never a colour alone. */
export interface Status {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeProps): ReactElement {
  return (
    <span
      className={`inline-flex shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 py-0.5 font-medium text-xs tabular-nums ${TONES[tone]}`}
    >
      {Icon && <Icon size={12} />}
      {children}
    </span>
  );
}

export function StatusBadge({ status: { label, tone, icon } }: { status: Status }): ReactElement {
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
