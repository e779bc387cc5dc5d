import { type ReactElement, useMemo, useState } from 'react';
import { download } from '../download.ts';
import { VisibleText } from '../visible-text/visible-text.tsx';
import { previewJson, type Span } from './json-preview.ts';

const TONES: Record<Span['kind'], string> = {
  key: 'text-accent',
  string: 'text-good',
  literal: 'text-warn',
  plain: 'text-muted',
  cut: 'font-sans text-muted italic',
};

/** A bounded preview of a tool's arguments or result, with the whole of it as a download when it is cut. */
export function JsonView({ value, fileName }: { value: unknown; fileName: string }): ReactElement {
  const { spans, isCut } = useMemo(() => previewJson(value), [value]);
  const [failure, setFailure] = useState<string>();

  function save(): void {
    try {
      // Not indented: indentation grows with the square of the depth.
      download(fileName, JSON.stringify(value), 'application/json');
    } catch (error) {
      setFailure(`The file could not be made: ${String(error)}`);
    }
  }

  return (
    <div className="min-w-0 rounded-md border bg-sunken text-xs">
      <pre
        dir="ltr"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        className="wrap-anywhere max-h-80 overflow-y-auto whitespace-pre-wrap rounded-md px-3 py-2 font-mono leading-5"
      >
        {spans.map(({ kind, text }, index) => (
          // Isolated, so that right-to-left keys and values cannot swap places.
          // biome-ignore lint/suspicious/noArrayIndexKey: a span has no identity but its position
          <span key={index} dir={kind === 'key' || kind === 'string' ? 'ltr' : undefined} className={TONES[kind]}>
            <VisibleText text={text} />
          </span>
        ))}
      </pre>
      {isCut && (
        <p className="flex flex-wrap items-center justify-between gap-x-3 border-t px-3 py-1 text-muted">
          <span aria-live="polite">{failure ?? 'Too large to show in full. This preview is cut.'}</span>
          <button type="button" onClick={save} className="min-h-6 font-medium text-accent hover:underline">
            Download all
          </button>
        </p>
      )}
    </div>
  );
}
