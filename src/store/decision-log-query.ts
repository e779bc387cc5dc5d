import { buildDecisionLog, type LogEntry } from '../domain/decision-log.ts';
import { isCard } from '../domain/message.ts';
import { SECOND } from '../domain/time.ts';
import type { Database } from './database.ts';
import type { Query } from './queries.ts';

async function readDecisionLog(db: Database, days: number | undefined): Promise<LogEntry[]> {
  const { inbox } = db.conversations;
  const since = days === undefined ? 0 : db.serverNow() - days * 86_400 * SECOND;
  const [notes, cards] = await Promise.all([db.notes.allSince(since), inbox.allCardsSince(since)]);
  // A plan may have been proposed before the period in which it was decided.
  const found = new Set(cards.map(({ id }) => id));
  const lacking = notes.filter((note) => note.kind === 'decision' && !found.has(note.cardId));
  const older = await inbox.cardsSince(new Map(lacking.map((note) => [note.conversationPath, 0])));
  return buildDecisionLog(notes, [...cards, ...older.filter(isCard).filter(({ id }) => !found.has(id))], since);
}

/** With no `days`, everything. */
export function decisionLogQuery(db: Database, days: number | undefined): Query<LogEntry[]> {
  return {
    queryKey: ['decision-log', days],
    queryFn: () => readDecisionLog(db, days),
    gcTime: 0,
    structuralSharing: false,
  };
}
