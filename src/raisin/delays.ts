/** Resolves after the delay, or at once when aborted. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    signal?.addEventListener('abort', finish);
  });
}

/** Doubles with each failure in a row, up to 16 times the first delay. */
export const retryDelay = (firstMs: number, failures: number): number => firstMs * 2 ** Math.min(failures - 1, 4);

export async function waitAtMost(ms: number, promise: Promise<unknown>): Promise<void> {
  const settled = new AbortController();
  void promise.then(() => settled.abort());
  await sleep(ms, settled.signal);
}

/** For code that loads on demand, which fails while the console's host is away. Undefined once aborted. */
export async function keepTrying<Value>(
  load: () => Promise<Value>,
  firstMs: number,
  signal: AbortSignal,
): Promise<Value | undefined> {
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      return await load();
    } catch {
      await sleep(retryDelay(firstMs, failures), signal);
    }
  }
  return undefined;
}
