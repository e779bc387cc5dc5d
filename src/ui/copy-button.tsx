import { Check, Copy, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';

const OUTCOMES = {
  idle: { Icon: Copy, words: '', tone: 'text-muted' },
  copied: { Icon: Check, words: 'Copied', tone: 'text-good' },
  failed: { Icon: X, words: 'Could not copy', tone: 'text-bad' },
};

async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain http has no Clipboard API. Filling in a copy event moves neither the focus nor the selection.
  let written = false;
  const write = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
    written = event.clipboardData !== null;
  };
  document.addEventListener('copy', write);
  const allowed = document.execCommand('copy');
  document.removeEventListener('copy', write);
  if (!allowed || !written) throw new Error('The browser refused to copy.');
}

interface CopyButtonProps {
  /** Pass a function where the text is costly to put together. */
  text: string | (() => string);
  label: string;
}

export function CopyButton({ text, label }: CopyButtonProps): ReactElement {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>('idle');
  useEffect(() => {
    if (outcome !== 'copied') return;
    const timer = setTimeout(setOutcome, 2000, 'idle');
    return () => clearTimeout(timer);
  }, [outcome]);

  const onClick = (): Promise<void> =>
    copy(typeof text === 'string' ? text : text()).then(
      () => setOutcome('copied'),
      () => setOutcome('failed'),
    );

  const { Icon, words, tone } = OUTCOMES[outcome];
  return (
    <span className={`inline-flex shrink-0 select-none items-center gap-1 font-sans text-xs ${tone}`}>
      <span aria-live="polite">{words}</span>
      <button
        type="button"
        aria-label={label}
        title={label}
        onClick={onClick}
        className="grid size-6 place-items-center rounded hover:bg-hover"
      >
        <Icon size={14} aria-hidden />
      </button>
    </span>
  );
}
