export const SCHEMA_VERSION = 1;

export const SCHEMA = `
  -- Both stored workspaces: paths under /users are raisin:access_control, and those under /agents are ai.
  -- scope is the conversation a node belongs to, and tag is the kind of row that statements look for.
  CREATE TABLE nodes (
    path TEXT PRIMARY KEY, id TEXT NOT NULL, parent TEXT NOT NULL, owner TEXT NOT NULL, scope TEXT, tag TEXT,
    node_type TEXT NOT NULL, created_at TEXT NOT NULL, updated_at TEXT NOT NULL, properties TEXT NOT NULL
  );
  CREATE INDEX by_parent ON nodes (parent, created_at);
  CREATE INDEX by_scope ON nodes (scope, created_at) WHERE scope IS NOT NULL;
  CREATE INDEX by_scope_tag ON nodes (scope, tag, created_at) WHERE tag IS NOT NULL;
  CREATE INDEX by_owner_tag ON nodes (owner, tag, created_at) WHERE tag IS NOT NULL;

  CREATE TABLE accounts (
    id TEXT PRIMARY KEY, identity_id TEXT NOT NULL, email TEXT NOT NULL UNIQUE, display_name TEXT NOT NULL,
    home TEXT NOT NULL, password_hash TEXT
  );
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY, user_id TEXT NOT NULL, generation INTEGER NOT NULL, ends_at INTEGER NOT NULL,
    revoked INTEGER NOT NULL
  );

  -- Work that was acknowledged and is not done yet.
  CREATE TABLE jobs (seq INTEGER PRIMARY KEY AUTOINCREMENT, job TEXT NOT NULL);
  CREATE TABLE turns (seq INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT NOT NULL, started INTEGER NOT NULL, input TEXT NOT NULL);
  CREATE INDEX turns_by_chat ON turns (chat, seq);

  CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT NOT NULL);
`;
