import type { ComponentProps, ReactElement } from 'react';

/** A pane that scrolls, and that the keyboard can reach even when it holds only text. */
export function ScrollRegion({
  label,
  className = '',
  ...props
}: ComponentProps<'section'> & { label: string }): ReactElement {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari does not focus scrollers by itself
      tabIndex={0}
      className={`relative min-h-0 overflow-y-auto -outline-offset-2 ${className}`}
      {...props}
    />
  );
}
