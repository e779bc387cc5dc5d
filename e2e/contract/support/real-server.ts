import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { nodeName, parentPath } from '../../../src/domain/paths.ts';
import { AdminApi } from './admin-api.ts';
import { AGENTS, FUNCTIONS_DIR, PROVIDER, TOOL_PATH } from './agents.ts';

const USERS = 'raisin:access_control';
const ROLE = '/roles/authenticated_user';
const TOOL_RESULT_TRIGGER = '/triggers/raisin/ai/on-tool-result';
const BUILT_IN = [
  '/lib/raisin/ai/agent-handler/index.js',
  '/lib/raisin/ai/agent-continue-handler/index.js',
  '/lib/raisin/ai/plan-approval-handler/index.js',
  TOOL_RESULT_TRIGGER,
  '/triggers/raisin/messaging/messaging-chat',
  '/triggers/raisin/messaging/messaging-agent-chat',
];
const INBOX_GRANT = {
  workspace: USERS,
  // Not for every user, so that the suite also sees one who lacks the grant.
  path: 'users/internal/operator-*/inbox/**',
  operations: ['create'],
  node_types: ['raisin:Folder', 'raisin:Conversation'],
  condition: 'node.path.startsWith(auth.home)',
};

async function createTool(admin: AdminApi): Promise<void> {
  const read = (file: string): string => readFileSync(join(FUNCTIONS_DIR, TOOL_PATH, file), 'utf8');
  const { node_type, properties } = parse(read('.node.yaml'));
  await admin.createNode('functions', parentPath(TOOL_PATH), 'raisin:Folder');
  await admin.createNode('functions', TOOL_PATH, node_type, properties);
  const source = { title: 'index.js', file: '', code: read('index.js') };
  await admin.createNode('functions', `${TOOL_PATH}/index.js`, 'raisin:Asset', source);
}

async function createAgent(admin: AdminApi, { name, ...properties }: (typeof AGENTS)[number]): Promise<void> {
  const home = `/agents/${name}`;
  const { title } = properties;
  await admin.createNode('functions', home, 'raisin:AIAgent', properties);
  await admin.createNode('ai', home, 'raisin:Folder', { user_id: `agent:${name}`, display_name: title, title });
  for (const folder of ['inbox', 'inbox/chats', 'outbox', 'sent', 'memory']) {
    await admin.createNode('ai', `${home}/${folder}`, 'raisin:Folder', { title: nodeName(folder) });
  }
}

async function grantInbox(admin: AdminApi): Promise<void> {
  const [role] = await admin.sql(`SELECT properties FROM '${USERS}' WHERE path = $1`, [ROLE]);
  const permissions = [...role.properties.permissions, INBOX_GRANT];
  await admin.sql(`UPDATE '${USERS}' SET properties = properties || $2::jsonb WHERE path = $1`, [
    ROLE,
    { permissions },
  ]);
}

async function allowOrigin(admin: AdminApi, origin: string): Promise<void> {
  const properties = { repo_id: admin.repository, cors_allowed_origins: [origin] };
  await admin.sql(
    "UPSERT INTO 'raisin:system' (path, node_type, properties) VALUES ($1, 'raisin:RepoAuthConfig', $2::jsonb)",
    [`/config/repos/${admin.repository}`, properties],
  );
}

/** RaisinDB 0.1.16 sometimes checks this filter before the result is readable, and the turn then ends in silence. */
async function unfilterToolResults(admin: AdminApi): Promise<void> {
  const [trigger] = await admin.sql("SELECT properties FROM 'functions' WHERE path = $1", [TOOL_RESULT_TRIGGER]);
  const { property_filters: _, ...filters } = trigger.properties.filters;
  await admin.sql("UPDATE 'functions' SET properties = properties || $2::jsonb WHERE path = $1", [
    TOOL_RESULT_TRIGGER,
    { filters },
  ]);
}

/** Makes a new repository with the suite's agents and tool, and points the tenant's AI provider at `modelUrl`. */
export async function setUpRealServer(url: string, modelUrl: string, allowedOrigin: string): Promise<AdminApi> {
  const password = process.env.RAISIN_ADMIN_PASSWORD;
  if (!password) throw new Error('Set RAISIN_ADMIN_PASSWORD to the password of the user "admin" on the test server.');
  const admin = await AdminApi.signIn(url, `contract-${Date.now()}`, password);

  // Providers are set for the whole tenant, and their keys cannot be read back to restore them.
  const { providers = [] } = await admin.call('GET', '/api/tenants/default/ai/config');
  if (providers.some(({ api_endpoint }) => !api_endpoint?.startsWith('http://127.0.0.1:'))) {
    throw new Error(`${url} has AI providers, which this suite would replace. Use a server started for the test.`);
  }
  const provider = { provider: PROVIDER, slug: PROVIDER, enabled: true, api_key_plain: 'test', models: [] };
  await admin.call('PUT', '/api/tenants/default/ai/config', { providers: [{ ...provider, api_endpoint: modelUrl }] });

  await admin.call('POST', '/api/repositories', { repo_id: admin.repository });
  for (const path of BUILT_IN) await admin.waitForNode('functions', path);
  if (process.env.RAISIN_VERSION === '0.1.16') await unfilterToolResults(admin);
  await createTool(admin);
  for (const agent of AGENTS) await createAgent(admin, agent);
  await grantInbox(admin);
  await allowOrigin(admin, allowedOrigin);
  return admin;
}
