import type { ConversationListItem, User } from '../domain/conversation.ts';
import { type CardMessage, type ChatMessage, isCard } from '../domain/message.ts';
import { chatsFolder, parentPath } from '../domain/paths.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { type Cursors, encodeCursors, encodePaths, scopeOf } from './cursors.ts';
import { parseConversation } from './parse-conversation.ts';
import { parseMessages } from './parse-message.ts';
import { asInstant, asObject, parseNode, parseNodes } from './parse-node.ts';
import type { Sql } from './sql.ts';
import type { StatementName } from './statements.ts';

const RECENT_FAILURES = 200;

export interface OpenCard {
  id: string;
  conversationPath: string;
  status: unknown;
  writtenAt: Instant;
  revisedAt: Instant;
}

/** Reads across all of the user's conversations, each in one request. */
export class Inbox {
  readonly #sql: Sql;
  readonly #user: User;
  readonly #folder: string;

  constructor(sql: Sql, user: User) {
    this.#sql = sql;
    this.#user = user;
    this.#folder = chatsFolder(user.home);
  }

  async openCards(): Promise<OpenCard[]> {
    return (await this.#sql.run('openCards', [this.#folder])).flatMap((row) => {
      const node = parseNode(row);
      if (!node) return [];
      const { status, written_at } = asObject(row);
      const writtenAt = asInstant(written_at) ?? node.createdAt;
      return [{ id: node.id, conversationPath: parentPath(node.path), status, writtenAt, revisedAt: node.updatedAt }];
    });
  }

  async recentFailures(): Promise<ChatMessage[]> {
    return parseMessages(await this.#sql.peek('recentFailures', [this.#folder, RECENT_FAILURES]));
  }

  async conversationsAt(paths: readonly string[]): Promise<ConversationListItem[]> {
    if (paths.length === 0) return [];
    const rows = await this.#sql.run('conversationsAt', [this.#folder, encodePaths(paths)]);
    return parseNodes(rows).map((node) => parseConversation(node, this.#user.id));
  }

  /** The delta read. */
  messagesSince(cursors: Cursors): Promise<ChatMessage[]> {
    return this.#since('messagesSince', cursors, 'peek');
  }

  /** Includes cards that cannot be parsed, as unreadable messages. */
  cardsSince(cursors: Cursors): Promise<ChatMessage[]> {
    return this.#since('cardsSince', cursors, 'run');
  }

  closedCardsSince(cursors: Cursors): Promise<ChatMessage[]> {
    return this.#since('closedCardsSince', cursors, 'run');
  }

  async #since(name: StatementName, cursors: Cursors, method: 'peek' | 'run'): Promise<ChatMessage[]> {
    if (cursors.size === 0) return [];
    return parseMessages(await this.#sql[method](name, [scopeOf(cursors, this.#folder), encodeCursors(cursors)]));
  }

  async allCardsSince(after: Instant): Promise<CardMessage[]> {
    return parseMessages(await this.#sql.run('allCardsSince', [this.#folder, toTimestamp(after)])).filter(isCard);
  }
}
