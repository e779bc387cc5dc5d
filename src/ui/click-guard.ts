import { createStore, useStore } from 'zustand';

const GUARD_MS = 1000;

const guard = createStore(() => false);
let timer: ReturnType<typeof setTimeout> | undefined;

/** After a click that changes the screen, another button may come to lie under the pointer and take a repeated click. */
export function guardAgainstNextClick(): void {
  clearTimeout(timer);
  guard.setState(true, true);
  timer = setTimeout(() => guard.setState(false, true), GUARD_MS);
}

export const useClickGuard = (): boolean => useStore(guard);
