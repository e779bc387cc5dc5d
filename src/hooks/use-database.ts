import { createContext, use } from 'react';
import type { Database } from '../store/database.ts';

export const DatabaseContext = createContext<Database | null>(null);

/** For other hooks. Views get only what those hooks hand out. */
export function useDatabase(): Database {
  const db = use(DatabaseContext);
  if (!db) throw new Error('Nobody is signed in.');
  return db;
}
