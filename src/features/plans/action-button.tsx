import { type ComponentProps, createContext, type ReactElement, use } from 'react';
import { Button } from '../../ui/button.tsx';
import { useKeys } from '../../ui/use-keys.ts';

/** Provided by the queue, where the item under the pointer and the keys changes by itself. */
export interface Triage {
  /** The item has been on screen long enough to have been seen. */
  isArmed: boolean;
  areKeysArmed: boolean;
  onHandled(): void;
}

export const TriageContext = createContext<Triage>({ isArmed: true, areKeysArmed: false, onHandled: () => undefined });

interface ActionButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick'> {
  shortcut?: string;
  /** Gives true when the item has been dealt with, so that the queue moves on. */
  onAct: () => Promise<boolean> | undefined;
}

/** A button that sets work in motion. It ignores the second click of a double click, which may land on the next item's button. */
export function ActionButton({ shortcut, onAct, ...props }: ActionButtonProps): ReactElement {
  const { isArmed, areKeysArmed, onHandled } = use(TriageContext);
  const act = async (): Promise<void> => {
    if (await onAct()) onHandled();
  };
  const hasKey = shortcut !== undefined && areKeysArmed && !props.disabled;
  useKeys(hasKey, { [shortcut ?? '']: (event) => !event.repeat && act() });
  return (
    <Button
      aria-disabled={!isArmed || undefined}
      aria-keyshortcuts={hasKey ? shortcut : undefined}
      onKeyDown={(event) => event.repeat && event.key !== 'Tab' && event.preventDefault()}
      onClick={(event) => {
        if (!isArmed || event.detail > 1) return;
        // The button is about to go, and the focus would fall back to the top of the page.
        event.currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
        void act();
      }}
      {...props}
    />
  );
}
