import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { TONES, type Tone } from './badge.tsx';

const ICONS: Partial<Record<Tone, LucideIcon>> = { bad: CircleAlert, warn: TriangleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: string;
  children?: ReactNode;
  actions?: ReactNode;
  /** For the direct result of something that the user just did. */
  isAlert?: boolean;
}

export function Notice({ tone = 'neutral', title, children, actions, isAlert }: NoticeProps): ReactElement {
  const Icon = ICONS[tone] ?? Info;
  return (
    <div role={isAlert ? 'alert' : undefined} className={`flex gap-2 rounded-lg px-3 py-2.5 text-sm ${TONES[tone]}`}>
      <Icon size={15} className="mt-0.5 shrink-0" />
      <div className="min-w-0 flex-1 space-y-1">
        {title && <p className="font-semibold">{title}</p>}
        {children && <div className="wrap-anywhere space-y-1 text-ink">{children}</div>}
        {actions && <div className="flex flex-wrap gap-2 pt-1">{actions}</div>}
      </div>
    </div>
  );
}
