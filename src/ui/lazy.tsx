import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Button } from './button.tsx';

export type LazyComponent<Props> = ComponentType<Props> & { preload(): Promise<void> };

const RETRY_MS = 2000;

/** Only a reload helps after a new release has replaced the files, or in a browser that remembers a failed import. */
function NotLoaded(): ReactNode {
  return (
    <p role="status" className="m-auto p-2 text-sm text-warn">
      This part could not be loaded. Trying again…{' '}
      <Button isSmall onClick={() => location.reload()}>
        Reload
      </Button>
    </p>
  );
}

/**
 * Like React's `lazy`, without the 300 ms for which Suspense holds a fallback on screen.
 * A part that is first needed while offline leaves the rest of the screen alone, and comes when it can.
 */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  fallback: ReactNode = null,
): LazyComponent<Props> {
  let Loaded: ComponentType<Props> | undefined;
  const preload = async (): Promise<void> => {
    Loaded ??= await load();
  };
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, at module level
  function Lazy(props: Props): ReactNode {
    const [, setLoaded] = useState(false);
    const [failures, setFailures] = useState(0);
    const Component = Loaded;
    useEffect(() => {
      if (Component) return;
      const attempt = (): Promise<void> =>
        preload().then(
          () => setLoaded(true),
          () => setFailures(failures + 1),
        );
      if (failures === 0) return void attempt();
      const timer = setTimeout(attempt, RETRY_MS);
      return () => clearTimeout(timer);
    }, [failures]);
    if (Component) return <Component {...props} />;
    return failures > 0 ? <NotLoaded /> : fallback;
  }
  return Object.assign(Lazy, { preload });
}
