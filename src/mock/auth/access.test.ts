import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { statements } from '../../raisin/statements.ts';
import { createApp } from '../app.ts';
import { bootBackend } from '../backend.ts';
import { buildRegistry } from '../config/build.ts';
import { FaultInjector } from '../faults/injector.ts';
import { DEMO_ACCOUNT, startMock, TEAMMATE_ACCOUNT } from '../index.ts';
import { Clock } from '../storage/clock.ts';
import { Database } from '../storage/database.ts';
import { FUTURE, PAST, post, signIn, start, startSignedIn, tempFolder } from '../test-support/client.ts';

const codeOf = async (response) => (await (await response).json()).code;

describe('sessions', () => {
  it('a refresh token works once, and its reuse ends the session', async () => {
    const { mock, client } = await startSignedIn();
    const old = client.tokens;
    client.tokens = await (await post(mock, '/auth/demo/refresh', old)).json();
    expect(await client.sql('currentUser')).toEqual([{ home: client.home, user_id: client.id }]);
    expect(await codeOf(post(mock, '/auth/demo/refresh', old))).toBe('TOKEN_REUSE_DETECTED');
    expect(await codeOf(post(mock, '/auth/demo/refresh', client.tokens))).toBe('SESSION_REVOKED');
  });

  it('an expired token reads no rows and writes nothing, without a 401', async () => {
    const { mock, client } = await startSignedIn();
    const chat = client.chat('echo');
    await chat.say('Hello');
    mock.faults.expireTokens();
    expect(await chat.messages()).toEqual([]);
    expect(await client.sql('currentUser')).toEqual([{ home: null, user_id: null }]);
    await expect(chat.post('Again')).rejects.toThrow('Permission denied');
    await expect(chat.listen()).rejects.toThrow('FORBIDDEN');
    client.tokens = await (await post(mock, '/auth/demo/refresh', client.tokens)).json();
    expect(await chat.messages()).toHaveLength(2);
  });

  it('a refresh token is no access token', async () => {
    const { client } = await startSignedIn();
    client.tokens.access_token = client.tokens.refresh_token;
    expect(await client.sql('agents')).toEqual([]);
  });

  it('signing out ends the token, its streams and its sockets', async () => {
    const { client } = await startSignedIn();
    const chat = client.chat('echo');
    await chat.create();
    const stream = await chat.listen();
    const { socket, authenticate } = await client.socket();
    await authenticate();
    await Promise.all([once(socket, 'close'), client.post('/auth/logout')]);
    expect(await stream.ended).toBe('cut');
    expect(await client.sql('agents')).toEqual([]);
  });

  it('five wrong passwords lock the account', async () => {
    const mock = await start();
    const logIn = (password) => codeOf(post(mock, '/auth/demo/login', { ...DEMO_ACCOUNT, password }));
    for (let attempt = 0; attempt < 5; attempt++) expect(await logIn('wrong')).toBe('INVALID_CREDENTIALS');
    expect(await logIn(DEMO_ACCOUNT.password)).toBe('ACCOUNT_LOCKED');
  });

  it('registration checks its input, and no password reaches the disk', async () => {
    const dataDir = tempFolder();
    const mock = await start({ dataDir });
    const account = { email: 'New@Example.com', password: 'a long passphrase' };
    const register = (changes) => codeOf(post(mock, '/auth/demo/register', { ...account, ...changes }));
    expect(await register({ email: 'nope' })).toBe('INVALID_EMAIL');
    expect(await register({ password: 'short' })).toBe('WEAK_PASSWORD');
    expect(await register()).toBeUndefined();
    expect(await register()).toBe('EMAIL_EXISTS');
    expect((await signIn(mock, account)).id).toBe(mock.inspect.user('new@example.com').id);
    expect(await codeOf(post(mock, '/auth/demo/login', { ...account, password: 'another one' }))).toBe(
      'INVALID_CREDENTIALS',
    );
    await mock.close();
    const stored = readdirSync(dataDir)
      .map((name) => readFileSync(join(dataDir, name), 'latin1'))
      .join('');
    expect(stored).toContain('new@example.com');
    expect(stored).not.toMatch(new RegExp(`${account.password}|${DEMO_ACCOUNT.password}`));
  });
});

describe('off loopback', () => {
  it('it does not start without users of its own', async () => {
    await expect(startMock({ host: '0.0.0.0' })).rejects.toThrow('no demo account');
  });

  // Called in process, since a test opens no port beyond loopback.
  it('the demo account, its old tokens and registration are all closed', async () => {
    const { registry } = await buildRegistry({}, { chunkDelayMs: 0 });
    const shared = { database: Database.open(), clock: new Clock(), registry, faults: new FaultInjector() };
    const local = bootBackend({ ...shared, isLoopback: true, listedAccounts: [DEMO_ACCOUNT] });
    const tokens = await local.sessions.start(local.accounts.named());
    const open = bootBackend({ ...shared, isLoopback: false, listedAccounts: [] });
    const app = createApp(open);
    const send = (path, body) => codeOf(app.request(path, { method: 'POST', body: JSON.stringify(body) }));
    expect(await send('/auth/demo/login', DEMO_ACCOUNT)).toBe('INVALID_CREDENTIALS');
    expect(await send('/auth/demo/refresh', tokens)).toBe('ACCOUNT_DISABLED');
    expect(await send('/auth/demo/register', { email: 'a@example.com', password: 'long enough' })).toBe('FORBIDDEN');
    expect(await open.sessions.callerOf(tokens.access_token)).toBeUndefined();
    expect((await (await app.request('/config.json')).json()).capabilities).toEqual({ testMode: true });
  });
});

describe('two users', () => {
  async function twoUsers() {
    const { mock, client: owner } = await startSignedIn();
    const chat = owner.chat('shift-planner');
    return { mock, owner, chat, other: await signIn(mock, TEAMMATE_ACCOUNT) };
  }

  it("no statement returns or changes the other's rows", async () => {
    const { owner, other, chat } = await twoUsers();
    await chat.say('Plan it');
    const cursors = { [chat.path]: PAST, [chat.agentPath]: PAST };
    const reads = [
      ['node', chat.path],
      ['conversations', owner.chats],
      ['conversationsAt', owner.chats, cursors],
      ['history', chat.path, FUTURE, 50],
      ['messagesSince', owner.chats, cursors],
      ['cardsSince', owner.chats, cursors],
      ['openCards', owner.chats],
      ['allCardsSince', owner.chats, PAST],
      ['activity', chat.agentPath, PAST, FUTURE],
      ['latestAgentReply', chat.agentPath],
      ['agentRepliesSince', '/agents', cursors],
      ['planNodes', '/agents'],
      ['costs', chat.agentPath],
      ['transcript', chat.agentPath],
    ];
    for (const read of reads) {
      expect(await owner.sql(...read), read[0]).not.toEqual([]);
      expect(await other.sql(...read), read[0]).toEqual([]);
    }
    for (const name of Object.keys(statements).filter((each) => /^(insert|update|remove)/.test(each))) {
      await expect(other.sql(name, chat.path, {})).rejects.toThrow('Permission denied');
    }
    await expect(owner.sql('update', (await chat.card()).plan_path, { status: 'in_progress' })).rejects.toThrow(
      'Permission denied',
    );
    expect((await other.sql('people')).find(({ id }) => id === owner.id).properties).toEqual({
      display_name: 'Demo operator',
    });
  });

  it("neither hears, decides, joins or speaks for the other's conversation", async () => {
    const { mock, owner, other, chat } = await twoUsers();
    const socket = await other.socket();
    expect(await socket.request('subscribe', { filters: {} })).toMatchObject({ error: { code: 'NOT_AUTHENTICATED' } });
    await socket.subscribe('/**');
    await chat.say('Plan it');
    expect(await socket.events()).toEqual([]);
    expect(
      (await other.post('/api/conversations/demo/events', { channel: `chat:${chat.id}`, path: chat.path })).status,
    ).toBe(403);

    const execution = await other.invoke('plan-approval-handler', {
      action: 'approve',
      plan_path: (await chat.card()).plan_path,
    });
    await mock.idle();
    expect((await execution()).result.error).toContain('Plan not found');
    expect(await other.chat('shift-planner', chat.id).say('Hi')).toMatchObject({
      failure_reason: 'conversation_taken',
    });
    expect(await other.chat(owner, chat.id).say('Hi')).toMatchObject({ failure_reason: 'conversation_taken' });
    expect(await other.chat('echo').say('Hi', { sender_id: owner.id })).toMatchObject({
      failure_reason: 'sender_mismatch',
    });
    expect((await chat.card()).status).toBe('pending_approval');
  });

  it('a direct message carries its text across, and nothing else', async () => {
    const { owner, other } = await twoUsers();
    const chat = owner.chat(other);
    await chat.say('Hello', { role: 'assistant', data: { finish_reason: 'error' } });
    const theirs = other.chat(owner, chat.id);
    expect(await other.sql('recentFailures', other.chats, 5)).toEqual([]);
    expect((await other.sql('node', theirs.path))[0].properties).toMatchObject({
      conversation_type: 'direct_message',
      unread_count: 1,
    });
    await theirs.say('Hello back');
    expect((await chat.messages()).map(({ sender_id, body }) => [sender_id, body.content])).toEqual([
      [owner.id, 'Hello'],
      [other.id, 'Hello back'],
    ]);
  });
});
