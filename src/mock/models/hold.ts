/** A point at which a turn waits for a test, so that the test needs no sleep. */
export class Hold {
  readonly #arrival = Promise.withResolvers<void>();
  readonly #release = Promise.withResolvers<void>();
  /** Resolves once something is waiting here. */
  readonly reached: Promise<void> = this.#arrival.promise;
  readonly release: () => void = this.#release.resolve;

  wait(): Promise<void> {
    this.#arrival.resolve();
    return this.#release.promise;
  }
}
