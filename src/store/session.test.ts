import { beforeEach, expect, test, vi } from 'vitest';
import { puppetServer, useFakeClock } from './test-support/puppet-server.ts';

beforeEach(useFakeClock);

const MINUTE = 60_000;
const unreachable = () => Promise.reject(new TypeError('fetch failed'));
const tokenOf = ({ db }) => db.sql.credentials.token();

test('tabs that find the token expired refresh it once between them', async () => {
  const server = puppetServer();
  const tabs = [await server.connect(), await server.connect(), await server.connect()];
  const old = await tokenOf(tabs[0]);
  await vi.advanceTimersByTimeAsync(61 * MINUTE);
  const tokens = new Set(await Promise.all(tabs.map(tokenOf)));
  expect([server.count('refresh'), tokens.size, tokens.has(old)]).toEqual([1, 1, false]);
});

test('a refresh whose reply was lost is not repeated: the token is used up, then sign-in is asked for', async () => {
  const server = puppetServer();
  const tab = await server.connect();
  server.replies.refresh = unreachable;
  for (const minutes of [50, 5]) {
    await vi.advanceTimersByTimeAsync(minutes * MINUTE);
    await expect(tokenOf(tab)).resolves.toBeTypeOf('string');
  }
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  await expect(tokenOf(tab)).rejects.toMatchObject({ kind: 'signed-out' });
  expect(server.count('refresh')).toBe(1);
  expect(tab.session.state.getState()).toMatchObject({ expiredFor: 'operator@example.com' });
});

test('the refresh token is not spent while the server is unreachable', async () => {
  const server = puppetServer();
  const tab = await server.connect();
  await vi.advanceTimersByTimeAsync(61 * MINUTE);
  server.replies.currentUser = unreachable;
  await expect(tokenOf(tab)).rejects.toMatchObject({ kind: 'unreachable' });
  delete server.replies.currentUser;
  await tokenOf(tab);
  expect(server.count('refresh')).toBe(1);
});

test('an empty list from a token that the server has dropped is not believed', async () => {
  const server = puppetServer();
  const { db } = await server.connect();
  await vi.advanceTimersByTimeAsync(0);
  const isRenewed = () => server.count('refresh') > 0;
  server.replies.currentUser = () => [isRenewed() ? { home: '/u', user_id: 'me' } : { home: null, user_id: null }];
  server.replies.conversations = () =>
    isRenewed() ? [{ id: 'c', path: '/u/c', created_at: new Date().toISOString() }] : [];
  expect(await db.conversations.list()).toHaveLength(1);
});

test('signing out removes the user’s data from the browser, and their requests stop', async () => {
  const server = puppetServer();
  const tab = await server.connect();
  tab.db.data.set('draft', 'Private');
  tab.session.signOut();
  expect(server.browser.storage.length).toBe(0);
  await expect(tab.db.conversations.list()).rejects.toMatchObject({ kind: 'signed-out' });
});
