import type { User } from '../domain/conversation.ts';
import type { Instant } from '../domain/time.ts';
import type { Sql } from './sql.ts';
import type { Timings } from './timings.ts';

/** What the wire modules need to speak for one signed-in user. */
export interface Client {
  sql: Sql;
  user: User;
  timings: Timings;
  serverNow: () => Instant;
  newId: () => string;
}

/** `crypto.randomUUID` is missing on plain http, and the server needs action ids to be UUIDs. */
export function randomUuid(): string {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, '0'))
    .join('');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20)}`;
}
