import type { ReactElement } from 'react';
import { Dialog } from '../ui/dialog.tsx';
import { Kbd } from '../ui/kbd.tsx';

const SHORTCUTS = [
  ['j', 'Next item in the queue'],
  ['k', 'Previous item'],
  ['a', 'Approve the plan on screen'],
  ['r', 'Reject it, with optional feedback'],
  ['c', 'Continue a paused plan'],
  ['x', 'Select a plan for a bulk decision'],
  ['/', 'Filter the list'],
  ['?', 'Show this help'],
] as const;

export function ShortcutHelp({ onClose }: { onClose: () => void }): ReactElement {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="space-y-2 text-sm">
        {SHORTCUTS.map(([key, effect]) => (
          <div key={key} className="flex gap-3">
            <dt>
              <Kbd>{key}</Kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted text-sm">
        Decision keys wait a moment after the item on screen changes, and never repeat. The account menu switches all of
        these off.
      </p>
    </Dialog>
  );
}
