import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type StatementResultingChanges, type StatementSync } from 'node:sqlite';
import { messageOf } from '../../raisin/errors.ts';
import { SCHEMA, SCHEMA_VERSION } from './schema.ts';

export type Parameter = string | number | null;

const SQLITE_BUSY = 5;

/** A second server on one folder would run every queued job again. The system frees this lock even after a kill. */
function lockFolder(dataDir: string): () => void {
  const lock = new DatabaseSync(join(dataDir, 'countersign.lock'));
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (cause) {
    lock.close();
    const isBusy = (cause as { errcode?: number }).errcode === SQLITE_BUSY;
    throw isBusy ? new Error('Another Countersign is using it. Stop that one, or pass another --data.') : cause;
  }
  return () => {
    lock.exec('ROLLBACK');
    lock.close();
  };
}

export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #afterCommit: (() => void)[] | undefined;
  private readonly unlock?: () => void;

  private constructor(file: string, unlock?: () => void) {
    this.unlock = unlock;
    this.#sqlite = new DatabaseSync(file);
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > SCHEMA_VERSION) {
      throw new Error(
        `It has format ${version}, and this Countersign reads format ${SCHEMA_VERSION}. Upgrade Countersign.`,
      );
    }
    this.#sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    if (version === 0) this.transaction(() => this.#sqlite.exec(`${SCHEMA} PRAGMA user_version = ${SCHEMA_VERSION}`));
  }

  static open(dataDir?: string): Database {
    if (dataDir === undefined) return new Database(':memory:');
    const file = join(dataDir, 'countersign.db');
    let unlock: (() => void) | undefined;
    try {
      mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      unlock = lockFolder(dataDir);
      return new Database(file, unlock);
    } catch (cause) {
      unlock?.();
      throw new Error(`Cannot open the database ${file}. ${messageOf(cause)}`, { cause });
    }
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  run(sql: string, ...parameters: Parameter[]): StatementResultingChanges {
    return this.#prepare(sql).run(...parameters);
  }

  entry<Value>(key: string): Value | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM entries WHERE key = ?', key);
    return row && JSON.parse(row.value);
  }

  setEntry(key: string, value: unknown): void {
    this.run('INSERT OR REPLACE INTO entries VALUES (?, ?)', key, JSON.stringify(value ?? null));
  }

  /** All or nothing. Inside another transaction it joins that one. */
  transaction<Result>(write: () => Result): Result {
    if (this.#afterCommit) return write();
    const effects: (() => void)[] = [];
    let result: Result;
    this.#sqlite.exec('BEGIN IMMEDIATE');
    this.#afterCommit = effects;
    try {
      result = write();
      this.#sqlite.exec('COMMIT');
    } catch (error) {
      if (this.#sqlite.isTransaction) this.#sqlite.exec('ROLLBACK');
      throw error;
    } finally {
      this.#afterCommit = undefined;
    }
    for (const effect of effects) effect();
    return result;
  }

  /** Keeps anyone from hearing of a write that may yet be rolled back. */
  afterCommit(effect: () => void): void {
    if (this.#afterCommit) this.#afterCommit.push(effect);
    else effect();
  }

  close(): void {
    this.#sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.#statements.clear();
    this.#sqlite.close();
    this.unlock?.();
  }
}
