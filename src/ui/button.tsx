import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent hover:opacity-90',
  secondary: 'border bg-surface text-ink shadow-xs hover:bg-hover',
  danger: 'bg-bad text-surface hover:opacity-90',
  quiet: 'text-muted hover:bg-hover hover:text-ink',
};

type Variant = keyof typeof VARIANTS;

export function buttonClass(variant: Variant = 'secondary', isSmall = false): string {
  const size = isSmall ? 'min-h-7 px-2 text-xs' : 'min-h-9 px-3 text-sm md:min-h-8';
  return `inline-flex max-w-full items-center justify-center gap-1.5 rounded-md py-1 text-left font-medium disabled:opacity-50 ${size} ${VARIANTS[variant]}`;
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: Variant;
  isSmall?: boolean;
  icon?: LucideIcon;
}

export function Button({
  variant,
  isSmall,
  icon: Icon,
  className = '',
  children,
  ...props
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`${buttonClass(variant, isSmall)} ${className}`} {...props}>
      {Icon && <Icon size={14} className="shrink-0" />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export const ICON_BUTTON =
  'inline-grid size-8 shrink-0 place-items-center rounded-md text-muted hover:bg-hover hover:text-ink';

export function IconButton({ icon: Icon, label, className = '', ...props }: IconButtonProps): ReactElement {
  return (
    <button type="button" aria-label={label} title={label} className={`${ICON_BUTTON} ${className}`} {...props}>
      <Icon size={16} />
    </button>
  );
}
