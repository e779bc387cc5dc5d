import { useCallback, useMemo, useSyncExternalStore } from 'react';

/** Tailwind's `md` and `xl`. */
export const TWO_PANES = '(min-width: 48rem)';
export const THREE_PANES = '(min-width: 80rem)';

export function useMedia(query: string): boolean {
  const media = useMemo(() => matchMedia(query), [query]);
  const subscribe = useCallback(
    (onChange: () => void) => {
      media.addEventListener('change', onChange);
      return () => media.removeEventListener('change', onChange);
    },
    [media],
  );
  return useSyncExternalStore(subscribe, () => media.matches);
}
