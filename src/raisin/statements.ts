/**
 * Every SQL statement the console sends. The text is fixed, because the server splices parameters into it,
 * and the mock backend answers exactly these.
 *
 * A `cursors` parameter is a JSON object from conversation path to timestamp. It selects the rows of those
 * conversations created after their timestamp, so one request serves any number of conversations.
 * A `paths` parameter is a JSON object whose keys are the wanted paths.
 */

const USERS = "'raisin:access_control'";
const NODE = 'id, path, properties, created_at, updated_at';

const text = (property: string): string => `properties->>'${property}'::String`;
const dataText = (property: string): string => `properties->'data'->>'${property}'::String`;
// The server refuses a PATH as a JSON key, and takes a bare cast there for the result's type; COALESCE makes it TEXT.
const lookUp = (key: string, map = '$2'): string => `(${map}::jsonb ->> COALESCE(${key}, ''))`;

const IS_MESSAGE = "node_type = 'raisin:Message'";
const IS_CARD = `${IS_MESSAGE} AND ${text('message_type')} = 'ai_plan'`;
const IS_NOTE = `${IS_MESSAGE} AND ${text('message_type')} = 'countersign_note'`;
// Delivery files a "sent" copy of each outgoing message beside the model's replies. It says nothing about the turn.
const IS_AGENT_REPLY = `${IS_MESSAGE} AND ${text('role')} = 'assistant' AND ${text('status')} <> 'sent'`;
const AFTER_CURSOR = `created_at > ${lookUp('PARENT(path)::String')}`;
const IN_PATHS = `${lookUp('path::String')} IS NOT NULL`;
const IS_ACTIVITY =
  "(node_type IN ('raisin:AIToolCall', 'raisin:AIToolSingleCallResult', 'raisin:AIToolResult') OR " +
  `(${IS_MESSAGE} AND ${text('finish_reason')} IN ` +
  "('tool_calls', 'awaiting_plan_approval', 'awaiting_step_continue', 'max_continuation_depth')))";

const fromUsers = (where: string): string => `SELECT ${NODE} FROM ${USERS} WHERE ${where}`;
const fromAgentSide = (where: string): string => `SELECT node_type, ${NODE} FROM 'ai' WHERE ${where}`;
const insert = (nodeType: string): string =>
  `INSERT INTO ${USERS} (path, node_type, properties) VALUES ($1, '${nodeType}', $2::jsonb)`;

export const statements = {
  /** One row; both columns are null for an anonymous caller. */
  currentUser: "SELECT RAISIN_CURRENT_USER()->>'path'::String AS home, RAISIN_CURRENT_USER()->>'id'::String AS user_id",
  agents: "SELECT path, name, properties FROM 'functions' WHERE CHILD_OF('/agents') AND node_type = 'raisin:AIAgent'",
  /** $1 paths */
  tools: `SELECT path, name, properties FROM 'functions' WHERE node_type = 'raisin:Function' AND ${lookUp('path::String', '$1')} IS NOT NULL`,
  people: fromUsers("node_type = 'raisin:User'"),

  /** $1 path */
  node: fromUsers('path = $1'),
  /** $1 path, $2 properties */
  insertFolder: insert('raisin:Folder'),
  insertConversation: insert('raisin:Conversation'),
  insertMessage: insert('raisin:Message'),
  /** $1 path, $2 properties to merge in */
  update: `UPDATE ${USERS} SET properties = properties || $2::jsonb WHERE path = $1`,
  /** $1 path */
  remove: `DELETE FROM ${USERS} WHERE path = $1`,
  /** $1 function path, $2 input, $3 workspace */
  invoke: 'SELECT INVOKE($1, $2::jsonb, $3) AS invoke',

  /** $1 chats folder */
  conversations: fromUsers("CHILD_OF($1) AND node_type = 'raisin:Conversation'"),
  /** $1 chats folder, $2 limit */
  recentConversations: fromUsers(
    `CHILD_OF($1) AND node_type = 'raisin:Conversation' ORDER BY ${text('updated_at')} DESC LIMIT $2`,
  ),
  /** $1 chats folder, $2 paths */
  conversationsAt: fromUsers(`CHILD_OF($1) AND node_type = 'raisin:Conversation' AND ${IN_PATHS}`),
  /** $1 conversation, $2 before, $3 limit */
  history: fromUsers(`CHILD_OF($1) AND ${IS_MESSAGE} AND created_at < $2 ORDER BY created_at DESC LIMIT $3`),
  /** $1 chats folder or one conversation, $2 cursors */
  messagesSince: fromUsers(`DESCENDANT_OF($1) AND ${IS_MESSAGE} AND ${AFTER_CURSOR}`),
  /** $1 chats folder or one conversation, $2 cursors */
  cardsSince: fromUsers(`DESCENDANT_OF($1) AND ${IS_CARD} AND ${AFTER_CURSOR}`),
  /** $1 chats folder or one conversation, $2 cursors */
  closedCardsSince: fromUsers(
    `DESCENDANT_OF($1) AND ${IS_CARD} AND ${dataText('status')} IN ('completed', 'cancelled') AND ${AFTER_CURSOR}`,
  ),
  /** $1 chats folder. No properties, so that polling it stays cheap. */
  openCards:
    `SELECT id, path, created_at, updated_at, ${dataText('status')} AS status, ${text('created_at')} AS written_at FROM ${USERS} ` +
    `WHERE DESCENDANT_OF($1) AND ${IS_CARD} AND ${dataText('status')} IN ('pending_approval', 'in_progress')`,
  /** $1 chats folder, $2 limit */
  recentFailures: fromUsers(
    `DESCENDANT_OF($1) AND ${IS_MESSAGE} AND ${dataText('finish_reason')} IN ('error', 'budget_exceeded') ` +
      'ORDER BY created_at DESC LIMIT $2',
  ),
  /** $1 chats folder, $2 after */
  allCardsSince: fromUsers(`DESCENDANT_OF($1) AND ${IS_CARD} AND created_at > $2`),
  /** $1 outbox, $2 cursors, matched against the note's `conversation_path` */
  notesSince: fromUsers(`CHILD_OF($1) AND ${IS_NOTE} AND created_at > ${lookUp(text('conversation_path'))}`),
  /** $1 outbox, $2 after */
  allNotesSince: fromUsers(`CHILD_OF($1) AND ${IS_NOTE} AND created_at > $2`),

  /** $1 agent's conversation, $2 after, $3 before */
  activity: fromAgentSide(`DESCENDANT_OF($1) AND ${IS_ACTIVITY} AND created_at > $2 AND created_at < $3`),
  /** $1 agent's conversation */
  activeToolCalls: fromAgentSide(
    `DESCENDANT_OF($1) AND node_type = 'raisin:AIToolCall' AND ${text('status')} IN ('pending', 'running')`,
  ),
  /** $1 agent's conversation */
  latestAgentReply: fromAgentSide(`CHILD_OF($1) AND ${IS_AGENT_REPLY} ORDER BY created_at DESC LIMIT 1`),
  /** $1 agent's conversation. The server queues every new message for as long as this finds a row. */
  unfinishedAgentReply:
    `SELECT path FROM 'ai' WHERE CHILD_OF($1) AND ${IS_AGENT_REPLY} AND ${text('dispatch_phase')} IN ` +
    "('pending', 'queued', 'awaiting_results', 'ready_for_model') LIMIT 1",
  /** $1 a folder above all the conversations, $2 cursors keyed by the agent's conversation path */
  agentRepliesSince: fromAgentSide(`DESCENDANT_OF($1) AND ${IS_AGENT_REPLY} AND ${AFTER_CURSOR}`),
  /** $1 the agent's message that proposed the plan */
  planNodes: fromAgentSide("DESCENDANT_OF($1) AND node_type IN ('raisin:AIPlan', 'raisin:AITask')"),
  /** $1 agent's conversation */
  costs: fromAgentSide("DESCENDANT_OF($1) AND node_type = 'raisin:AICostRecord'"),
  /** $1 agent's conversation. Everything in it, for a recording. */
  transcript: fromAgentSide('DESCENDANT_OF($1) ORDER BY created_at ASC'),
} as const;

export type StatementName = keyof typeof statements;
