import * as v from 'valibot';
import { asJson } from '../raisin/parse-node.ts';

// The version is in every key, so no release can overwrite what another stored in a different format.
const ROOT = 'countersign:v1:';

/** JSON values in localStorage. What the browser refuses to store (blocked or full) is kept until the tab closes. */
export class LocalData {
  readonly #storage: () => Storage;
  readonly #prefix: string;
  readonly #unstored: Map<string, string>;
  readonly #isWritable: () => boolean;

  constructor(
    storage: () => Storage,
    prefix = ROOT,
    unstored = new Map<string, string>(),
    isWritable = (): boolean => true,
  ) {
    this.#storage = storage;
    this.#prefix = prefix;
    this.#unstored = unstored;
    this.#isWritable = isWritable;
  }

  within(scope: string, isWritable = this.#isWritable): LocalData {
    return new LocalData(this.#storage, `${this.#prefix}${scope}:`, this.#unstored, isWritable);
  }

  get<Schema extends v.GenericSchema>(key: string, schema: Schema): v.InferOutput<Schema> | undefined {
    const json = this.#unstored.get(this.#prefix + key) ?? this.#try((storage) => storage.getItem(this.#prefix + key));
    const result = v.safeParse(schema, asJson(json));
    return result.success ? result.output : undefined;
  }

  set(key: string, value: unknown): void {
    if (!this.#isWritable()) return;
    const json = JSON.stringify(value);
    this.#unstored.set(this.#prefix + key, json);
    const isStored = this.#try((storage) => {
      storage.setItem(this.#prefix + key, json);
      return this.#unstored.delete(this.#prefix + key);
    });
    // The old value must not pass for the current one: it may be a refresh token that is spent.
    if (!isStored) this.#try((storage) => storage.removeItem(this.#prefix + key));
  }

  remove(key: string): void {
    this.#unstored.delete(this.#prefix + key);
    this.#try((storage) => storage.removeItem(this.#prefix + key));
  }

  keys(): string[] {
    const stored = this.#try((storage) =>
      Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? ''),
    );
    return [...new Set([...(stored ?? []), ...this.#unstored.keys()])]
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
  }

  values<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema>[] {
    return this.keys().flatMap((key) => this.get(key, schema) ?? []);
  }

  clear(): void {
    for (const key of this.keys()) this.remove(key);
  }

  #try<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(this.#storage());
    } catch {
      return undefined;
    }
  }
}
