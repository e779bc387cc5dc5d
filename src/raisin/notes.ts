import * as v from 'valibot';
import type { User } from '../domain/conversation.ts';
import { type Note, type NoteBody, noteName } from '../domain/note.ts';
import { outboxFolder } from '../domain/paths.ts';
import { PRIORITIES } from '../domain/plan.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { type Cursors, encodeCursors } from './cursors.ts';
import { RaisinError } from './errors.ts';
import { asJson, asObject, parseNodes, type StoredNode } from './parse-node.ts';
import type { Sql } from './sql.ts';

// No delivery trigger matches this type or this status, so a note stays where it is put.
const NOTE_PROPERTIES = { message_type: 'countersign_note', status: 'recorded' };
const FORMAT_VERSION = 1;

const task = v.object({
  taskId: v.optional(v.string()),
  title: v.string(),
  status: v.string(),
  description: v.optional(v.string()),
  priority: v.optional(v.picklist(PRIORITIES)),
});
const aboutCard = { conversationPath: v.string(), cardId: v.string(), attempt: v.number() };

export const decisionIntentSchema = v.object({
  kind: v.literal('decision'),
  ...aboutCard,
  action: v.picklist(['approve', 'reject']),
  actionId: v.string(),
  feedback: v.optional(v.string()),
  closes: v.optional(v.boolean()),
  decidedBy: v.string(),
  agentName: v.optional(v.string()),
  planPath: v.string(),
  seen: v.object({ title: v.string(), description: v.string(), tasks: v.array(task) }),
});

const noteSchema = v.union([
  decisionIntentSchema,
  v.object({ kind: v.literal('failure'), ...aboutCard, reason: v.string() }),
  v.object({
    kind: v.literal('dismissal'),
    conversationPath: v.string(),
    itemId: v.string(),
    sequence: v.number(),
    isDismissed: v.boolean(),
  }),
]);

export function parseNote({ properties, createdAt }: StoredNode): Note | undefined {
  const { version, note } = asObject(properties.body);
  if (properties.message_type !== NOTE_PROPERTIES.message_type || version !== FORMAT_VERSION) return undefined;
  const result = v.safeParse(noteSchema, asJson(note));
  return result.success ? { ...result.output, storedAt: createdAt } : undefined;
}

const parseNotes = (rows: unknown[]): Note[] => parseNodes(rows).flatMap((node) => parseNote(node) ?? []);

/** The operator's own record of decisions and dismissals, kept in their outbox. */
export class Notes {
  readonly #sql: Sql;
  readonly #user: User;

  constructor(sql: Sql, user: User) {
    this.#sql = sql;
    this.#user = user;
  }

  /** Gives the note that now stands under this name: ours, or the one that got there first. */
  async add(note: NoteBody): Promise<Note> {
    const path = `${outboxFolder(this.#user.home)}/${noteName(note)}`;
    await this.#sql.insert('insertMessage', path, {
      ...NOTE_PROPERTIES,
      sender_id: this.#user.id,
      conversation_path: note.conversationPath,
      // As text, because the server rewrites stored values that look like dates.
      body: { version: FORMAT_VERSION, note: JSON.stringify(note) },
    });
    const [stored] = parseNotes(await this.#sql.run('node', [path]));
    if (!stored)
      throw new RaisinError('refused', `The note ${path} cannot be read. A newer console may have written it.`);
    return stored;
  }

  async since(cursors: Cursors): Promise<Note[]> {
    if (cursors.size === 0) return [];
    return parseNotes(await this.#sql.peek('notesSince', [outboxFolder(this.#user.home), encodeCursors(cursors)]));
  }

  async allSince(after: Instant): Promise<Note[]> {
    return parseNotes(await this.#sql.run('allNotesSince', [outboxFolder(this.#user.home), toTimestamp(after)]));
  }
}
