import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { statements } from '../../raisin/statements.ts';
import { DEMO_ACCOUNT, startMock } from '../index.ts';

export const PAST = '2000-01-01T00:00:00Z';
export const FUTURE = '9999-01-01T00:00:00Z';
export const until = (check) => vi.waitFor(check, { interval: 5, timeout: 4000 });

export function tempFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export async function start(options = {}) {
  const mock = await startMock({ faults: true, chunkDelayMs: 0, ...options });
  onTestFinished(() => mock.close());
  return mock;
}

export async function startSignedIn(options = {}) {
  const mock = await start(options);
  return { mock, client: await signIn(mock) };
}

export function post(mock, path, body, token) {
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  return fetch(mock.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** A bare client of the wire, sharing no code with the console's but the statements. */
export async function signIn(mock, { email, password } = DEMO_ACCOUNT) {
  const tokens = await (await post(mock, '/auth/demo/login', { email, password })).json();
  const client = { tokens, post: (path, body) => post(mock, path, body, client.tokens.access_token) };
  client.sql = async (name, ...params) => {
    const reply = await (await client.post('/api/sql/demo', { sql: statements[name], params })).json();
    if (reply.code) throw new Error(reply.message);
    return reply.rows;
  };
  const [{ home, user_id: id }] = await client.sql('currentUser');
  return Object.assign(client, {
    id,
    home,
    chats: `${home}/inbox/chats`,
    chat: (recipient, conversationId) => openChat(mock, client, recipient, conversationId),
    socket: () => openSocket(mock, client),
    async invoke(name, input) {
      const [{ invoke }] = await client.sql('invoke', `/lib/raisin/ai/${name}`, input, 'functions');
      const url = `${mock.url}/api/functions/demo/${name}/executions/${JSON.parse(invoke).execution_id}`;
      return async () =>
        (await fetch(url, { headers: { Authorization: `Bearer ${client.tokens.access_token}` } })).json();
    },
  });
}

function openChat(mock, client, recipient, id = `chat-${randomUUID()}`) {
  const path = `${client.chats}/${id}`;
  const chat = {
    id,
    path,
    agentPath: `/agents/${recipient}/inbox/chats/${id}`,
    create: () => client.sql('insertConversation', path, { agent_ref: { 'raisin:path': `/agents/${recipient}` } }),
    async post(text, extra = {}) {
      const clientId = randomUUID();
      const outboxPath = `${client.home}/outbox/msg-${clientId}`;
      await client.sql('insertMessage', outboxPath, {
        role: 'user',
        message_type: 'chat',
        status: 'pending',
        client_id: clientId,
        conversation_id: id,
        sender_id: client.id,
        recipient_id: recipient.id ?? `agent:${recipient}`,
        body: { content: text },
        ...extra,
      });
      return outboxPath;
    },
    async say(text, extra) {
      const outboxPath = await chat.post(text, extra);
      await mock.idle();
      return (await client.sql('node', outboxPath))[0].properties;
    },
    async messages(type) {
      const rows = await client.sql('messagesSince', path, { [path]: PAST });
      return rows.map((row) => row.properties).filter((message) => !type || message.message_type === type);
    },
    answer: async () => (await chat.messages('chat')).at(-1).data,
    card: async () => (await chat.messages('ai_plan')).at(-1).data,
    submit: async (action, feedback) =>
      client.invoke('plan-approval-handler', {
        action,
        feedback,
        plan_path: (await chat.card()).plan_path,
        plan_action_id: randomUUID(),
      }),
    async decide(action, feedback) {
      const execution = await chat.submit(action, feedback);
      await mock.idle();
      return (await execution()).result;
    },
    transcript: () => client.sql('transcript', chat.agentPath),
    results: async () =>
      (await chat.transcript()).filter((row) => row.path.endsWith('/result')).map((row) => row.properties),
    runs: () => mock.inspect.toolRuns(id).map((run) => run.tool),
    async listen() {
      const response = await client.post('/api/conversations/demo/events', { channel: `chat:${id}`, path });
      if (!response.ok) throw new Error((await response.json()).code);
      const events = [];
      const read = async () => {
        const frames = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
        for await (const { data } of frames) events.push(JSON.parse(data));
        return 'closed';
      };
      const of = (type) => events.filter((event) => event.type === type);
      return { events, of, text: () => of('text_chunk').map((event) => event.text), ended: read().catch(() => 'cut') };
    },
  };
  return chat;
}

async function openSocket(mock, client) {
  const socket = new WebSocket(`${mock.url.replace('http', 'ws')}/sys/default/demo`);
  const frames = [];
  socket.on('message', (data) => frames.push(decode(data)));
  await once(socket, 'open');
  async function request(type, payload) {
    const request_id = randomUUID();
    socket.send(encode({ request_id, type, payload }));
    return vi.waitUntil(() => frames.find((frame) => frame.request_id === request_id), { interval: 2 });
  }
  const authenticate = () => request('authenticate_jwt', { token: client.tokens.access_token });
  async function subscribe(path) {
    await authenticate();
    await request('subscribe', { filters: { path, include_node: true } });
  }
  /** Everything sent so far: a reply is ordered after it. */
  async function events() {
    await authenticate();
    return frames.filter((frame) => frame.event_id);
  }
  return { socket, request, authenticate, subscribe, events };
}
