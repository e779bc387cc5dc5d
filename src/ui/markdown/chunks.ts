export const CHUNK_SIZE = 32;

/** An immutable list that grows at its end. A full chunk keeps its identity, so React and layout can skip it. */
export interface Chunks<T> {
  readonly full: readonly (readonly T[])[];
  readonly open: readonly T[];
}

export const NO_CHUNKS: Chunks<never> = { full: [], open: [] };

export function append<T>({ full, open }: Chunks<T>, item: T): Chunks<T> {
  return open.length < CHUNK_SIZE ? { full, open: [...open, item] } : { full: [...full, open], open: [item] };
}

export function replaceLast<T>({ full, open }: Chunks<T>, item: T): Chunks<T> {
  return { full, open: open.with(-1, item) };
}

export function allChunks<T>({ full, open }: Chunks<T>): (readonly T[])[] {
  return [...full, open];
}

export function chunksOf<T>(items: readonly T[]): Chunks<T> {
  return items.reduce<Chunks<T>>(append, NO_CHUNKS);
}
