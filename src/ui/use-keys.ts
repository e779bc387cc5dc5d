import { useEffect, useEffectEvent } from 'react';
import { isTyping } from './typing.ts';

/** Single-key shortcuts. They are dead while typing, under a dialog, and with a modifier held. */
export function useKeys(
  isEnabled: boolean,
  handlers: Record<string, ((event: KeyboardEvent) => void) | undefined>,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const handler = Object.hasOwn(handlers, event.key) ? handlers[event.key] : undefined;
    if (!handler || isTyping() || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector('dialog[open], :popover-open')) return;
    event.preventDefault();
    handler(event);
  });
  useEffect(() => {
    if (!isEnabled) return;
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, [isEnabled]);
}
