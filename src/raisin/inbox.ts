import type { ConversationListItem, User } from '../domain/conversation.ts';
import { type CardMessage, type ChatMessage, isCard } from '../domain/message.ts';
import { chatsFolder, parentPath } from '../domain/paths.ts';
import { type Instant, toTimestamp } from '../domain/time.ts';
import { type Cursors, encodeCursors, encodePaths, scopeOf } from './cursors.ts';
import { parseConversation } from './parse-conversation.ts';
import { parseMessages } from './parse-message.ts';
import { asObject, parseNode, parseNodes } from './parse-node.ts';
import type { Sql } from './sql.ts';

const RECENT_FAILURES = 200;

export interface OpenCard {
  id: string;
  conversationPath: string;
  status: unknown;
  storedAt: Instant;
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
      const { id, path, createdAt: storedAt, updatedAt: revisedAt } = node;
      return [{ id, conversationPath: parentPath(path), status: asObject(row).status, storedAt, revisedAt }];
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
  async messagesSince(cursors: Cursors): Promise<ChatMessage[]> {
    if (cursors.size === 0) return [];
    return parseMessages(
      await this.#sql.peek('messagesSince', [scopeOf(cursors, this.#folder), encodeCursors(cursors)]),
    );
  }

  /** Includes cards that cannot be parsed, as unreadable messages. */
  async cardsSince(cursors: Cursors): Promise<ChatMessage[]> {
    if (cursors.size === 0) return [];
    return parseMessages(await this.#sql.run('cardsSince', [scopeOf(cursors, this.#folder), encodeCursors(cursors)]));
  }

  async allCardsSince(after: Instant): Promise<CardMessage[]> {
    return parseMessages(await this.#sql.run('allCardsSince', [this.#folder, toTimestamp(after)])).filter(isCard);
  }
}
