import type { Database } from './database.ts';

/**
 * One instance for each database, made on first use. Parts that are reached this way
 * stay out of the script that paints the first screen.
 */
export function perDatabase<Part>(create: (db: Database) => Part): (db: Database) => Part {
  const parts = new WeakMap<Database, Part>();
  return (db) => {
    const part = parts.get(db) ?? create(db);
    parts.set(db, part);
    return part;
  };
}
