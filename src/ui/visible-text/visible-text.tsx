import type { ReactNode } from 'react';
import { splitAtInvisible } from './reveal-invisible.ts';

/** Text in which characters that hide or reorder other text are shown as marks. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return withMarks(text);
}

/** The same without a component. Ordinary text stays a string, which React updates most cheaply. */
export function withMarks(text: string): ReactNode {
  const parts = splitAtInvisible(text);
  if (parts.length === 1) return text;
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark
        // biome-ignore lint/suspicious/noArrayIndexKey: a mark has no identity but its position
        key={index}
        dir="ltr"
        title="Invisible character"
        className="wrap-anywhere rounded-sm bg-warn-soft font-mono text-warn text-xs"
      >
        {part}
      </mark>
    ),
  );
}
