import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { IconButton } from './button.tsx';
import { ScrollRegion } from './scroll-region.tsx';

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
  footer?: ReactNode;
  isWide?: boolean;
}

/** A modal that is open for as long as it is mounted. It focuses the child marked `data-autofocus`. */
export function Dialog({ title, onClose, children, footer, isWide }: DialogProps): ReactElement {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    // Closing, rather than just removing it, gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      onCancel={onClose}
      className={`m-auto max-h-[88dvh] w-[calc(100%-1.5rem)] flex-col rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-[#0008] open:flex ${isWide ? 'max-w-2xl' : 'max-w-md'}`}
    >
      <div className="flex items-center justify-between gap-2 border-b py-2 pr-2 pl-4">
        <h2 id={titleId} className="font-semibold">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <ScrollRegion label={title} className="space-y-3 p-4">
        {children}
      </ScrollRegion>
      {footer && <div className="flex flex-wrap justify-end gap-2 border-t p-3">{footer}</div>}
    </dialog>
  );
}
