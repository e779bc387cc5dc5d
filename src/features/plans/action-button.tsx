import { type ComponentProps, createContext, type ReactElement, use } from 'react';
import { Button } from '../../ui/button.tsx';
import { guardAgainstNextClick, useClickGuard } from '../../ui/click-guard.ts';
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
  /** It only opens the next choice, which can then be clicked at once. */
  isFirstHalf?: boolean;
  /** Gives true when the item has been dealt with, so that the queue moves on. */
  onAct: () => Promise<boolean> | undefined;
}

/** A button that sets work in motion. It ignores a repeated click, which was meant for the button that lay there before. */
export function ActionButton({ shortcut, isFirstHalf, onAct, ...props }: ActionButtonProps): ReactElement {
  const { isArmed, areKeysArmed, onHandled } = use(TriageContext);
  const takesClicks = !useClickGuard() && isArmed;
  const act = async (): Promise<void> => {
    if (await onAct()) onHandled();
  };
  const hasKey = shortcut !== undefined && areKeysArmed && !props.disabled;
  useKeys(hasKey, { [shortcut ?? '']: (event) => !event.repeat && act() });
  return (
    <Button
      aria-disabled={!takesClicks || undefined}
      aria-keyshortcuts={hasKey ? shortcut : undefined}
      onKeyDown={(event) => event.repeat && event.key !== 'Tab' && event.preventDefault()}
      onClick={(event) => {
        const isPointer = event.detail > 0;
        if (!(isPointer ? takesClicks : isArmed) || event.detail > 1) return;
        if (isPointer && !isFirstHalf) guardAgainstNextClick();
        // The button is about to go, and the focus would fall back to the top of the page.
        event.currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
        void act();
      }}
      {...props}
    />
  );
}
