import { randomUUID } from 'node:crypto';
import { parentPath } from '../../domain/paths.ts';
import { invalid } from '../api-error.ts';
import type { StoredNode } from '../types.ts';
import type { Clock } from './clock.ts';
import type { Database, Parameter } from './database.ts';
import { scopeOf, type Tag, tagOf } from './tags.ts';

export type Properties = StoredNode['properties'];
export type ChangeKind = 'Created' | 'Updated' | 'Deleted';
export type ChangeListener = (kind: ChangeKind, node: StoredNode, owner: string) => void;

export interface Range {
  after?: string;
  before?: string;
  /** The newest rows only, newest first. Otherwise all of them, oldest first. */
  newest?: number;
}

type Row = Omit<StoredNode, 'properties'> & { properties: string };

const COLUMNS = 'id, path, node_type, properties, created_at, updated_at';
// "0" is the character after "/".
const IN_SUBTREE = "(path = ?2 OR (path > ?2 || '/' AND path < ?2 || '0')) AND +owner = ?1";

function toNode({ id, path, node_type, properties, created_at, updated_at }: Row): StoredNode {
  return { id, path, node_type, properties: JSON.parse(properties), created_at, updated_at };
}

/** One user's nodes. Every read and write goes through an instance of this, which is what keeps users apart. */
export class Nodes {
  private readonly database: Database;
  private readonly clock: Clock;
  private readonly owner: string;
  private readonly onChange: ChangeListener;

  constructor(database: Database, clock: Clock, owner: string, onChange: ChangeListener) {
    this.database = database;
    this.clock = clock;
    this.owner = owner;
    this.onChange = onChange;
  }

  #announce(kind: ChangeKind, node: StoredNode): StoredNode {
    this.database.afterCommit(() => this.onChange(kind, node, this.owner));
    return node;
  }

  #select(index: string, where: string, keys: Parameter[], { after = '', before = '~', newest }: Range): StoredNode[] {
    const sql =
      `SELECT ${COLUMNS} FROM nodes INDEXED BY ${index} WHERE ${where} AND owner = ? AND created_at > ? ` +
      `AND created_at < ? ORDER BY created_at ${newest === undefined ? 'ASC' : 'DESC'} LIMIT ?`;
    return this.database.all<Row>(sql, ...keys, this.owner, after, before, newest ?? -1).map(toNode);
  }

  get(path: string): StoredNode | undefined {
    const row = this.database.get<Row>(`SELECT ${COLUMNS} FROM nodes WHERE path = ? AND owner = ?`, path, this.owner);
    return row && toNode(row);
  }

  /** Whether anyone has a node there. */
  isTaken(path: string): boolean {
    return this.database.get('SELECT 1 FROM nodes WHERE path = ?', path) !== undefined;
  }

  children(parent: string, nodeType: string, range: Range = {}): StoredNode[] {
    return this.#select('by_parent', 'parent = ? AND node_type = ?', [parent, nodeType], range);
  }

  /** By the `updated_at` property, which only a delivery moves. */
  lastUpdated(parent: string, nodeType: string, limit: number): StoredNode[] {
    const sql =
      `SELECT ${COLUMNS} FROM nodes INDEXED BY by_parent WHERE parent = ? AND node_type = ? AND owner = ? ` +
      "ORDER BY properties ->> 'updated_at' DESC LIMIT ?";
    return this.database.all<Row>(sql, parent, nodeType, this.owner, limit).map(toNode);
  }

  /** A node and its descendants, oldest first. */
  subtree(path: string): StoredNode[] {
    const sql = `SELECT ${COLUMNS} FROM nodes WHERE ${IN_SUBTREE} ORDER BY created_at`;
    return this.database.all<Row>(sql, this.owner, path).map(toNode);
  }

  inChat(chatPath: string, range: Range = {}): StoredNode[] {
    return this.#select('by_scope', 'scope = ?', [chatPath], range);
  }

  taggedIn(conversationPath: string, tag: Tag, range: Range = {}): StoredNode[] {
    return this.#select('by_scope_tag', 'scope = ? AND tag = ?', [conversationPath, tag], range);
  }

  tagged(tag: Tag, range: Range = {}): StoredNode[] {
    return this.#select('by_owner_tag', 'tag = ?', [tag], range);
  }

  insert(path: string, nodeType: string, properties: Properties, id: string = randomUUID()): StoredNode {
    const now = this.clock.now();
    const node = { id, path, node_type: nodeType, properties, created_at: now, updated_at: now };
    const tag = tagOf(node);
    const { changes } = this.database.run(
      'INSERT OR IGNORE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[
        path,
        id,
        parentPath(path),
        this.owner,
        scopeOf(node, tag),
        tag,
        nodeType,
        now,
        now,
        JSON.stringify(properties),
      ],
    );
    if (changes === 0) throw invalid(`Conflict: Node with path '${path}' already exists (id=${this.get(path)?.id})`);
    return this.#announce('Created', node);
  }

  /** Merges properties in. Does nothing when the node is gone. */
  update(path: string, patch: Properties): StoredNode | undefined {
    const stored = this.get(path);
    if (!stored) return undefined;
    const node = { ...stored, properties: { ...stored.properties, ...patch }, updated_at: this.clock.now() };
    const tag = tagOf(node);
    this.database.run(
      'UPDATE nodes SET properties = ?, updated_at = ?, scope = ?, tag = ? WHERE path = ?',
      ...[JSON.stringify(node.properties), node.updated_at, scopeOf(node, tag), tag, path],
    );
    return this.#announce('Updated', node);
  }

  /** Removes a node with its descendants, and says whether it was there. */
  remove(path: string): boolean {
    const node = this.get(path);
    if (!node) return false;
    this.database.run(`DELETE FROM nodes WHERE ${IN_SUBTREE}`, this.owner, path);
    this.#announce('Deleted', node);
    return true;
  }
}
