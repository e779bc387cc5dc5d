import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

export type LazyComponent<Props> = ComponentType<Props> & { preload(): Promise<void> };

/** Like React's `lazy`, without the 300 ms for which Suspense holds a fallback on screen. */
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
    const [outcome, setOutcome] = useState<{ error?: unknown }>();
    const Component = Loaded;
    useEffect(() => {
      if (!Component)
        preload().then(
          () => setOutcome({}),
          (error) => setOutcome({ error }),
        );
    }, []);
    if (outcome?.error) throw outcome.error;
    return Component ? <Component {...props} /> : fallback;
  }
  return Object.assign(Lazy, { preload });
}
