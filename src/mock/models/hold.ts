/** A point at which a turn waits for a test, so that the test needs no sleep. */
export class Hold {
  #arrive!: () => void;
  release!: () => void;
  /** Resolves once something is waiting here. */
  readonly reached = new Promise<void>((resolve) => {
    this.#arrive = resolve;
  });
  readonly #released = new Promise<void>((resolve) => {
    this.release = resolve;
  });

  wait(): Promise<void> {
    this.#arrive();
    return this.#released;
  }
}
