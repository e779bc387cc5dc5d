import { once } from 'node:events';
import { get } from 'node:http';
import { expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { parseConfig } from '../../raisin/config.ts';
import { DEMO_ACCOUNT } from '../auth/accounts.ts';
import { start, tempFolder } from '../test-support/client.ts';

const users = [{ email: 'operator@example.com', password: 'long enough' }];

async function statusOf(mock, headers) {
  const [response] = await once(get(`${mock.url}/health`, { headers }), 'response');
  return response.resume().statusCode;
}

it('answers only its own host names and origins', async () => {
  const mock = await start({
    config: { users },
    allowedHosts: ['Console.test'],
    allowedOrigins: ['http://static.test'],
  });
  expect(await statusOf(mock, { Host: 'localhost:5173', Origin: 'http://localhost:5173' })).toBe(200);
  expect(await statusOf(mock, { Host: 'console.test:1' })).toBe(200);
  expect(await statusOf(mock, { Origin: 'http://static.test' })).toBe(200);
  for (const headers of [
    { Host: 'other.test' },
    { Host: '127.0.0.1.other.test' },
    { Origin: 'http://127.0.0.1:1' },
    { Origin: 'null' },
  ]) {
    expect(await statusOf(mock, headers)).toBe(403);
  }
  const socket = new WebSocket(`${mock.url.replace('http', 'ws')}/sys/default/demo`, { origin: 'http://other.test' });
  await expect(once(socket, 'open')).rejects.toThrow('403');
});

it('closes the demo account when it answers to a public name, though bound to loopback', async () => {
  await expect(start({ allowedHosts: ['console.test'] })).rejects.toThrow('On console.test there is no demo account');
  const mock = await start({ allowedHosts: ['console.test'], config: { users } });
  const logIn = (account) => fetch(`${mock.url}/auth/demo/login`, { method: 'POST', body: JSON.stringify(account) });
  expect([(await logIn(DEMO_ACCOUNT)).status, (await logIn(users[0])).status]).toEqual([401, 200]);
});

it('names a port that is in use', async () => {
  const port = Number(new URL((await start()).url).port);
  await expect(start({ port })).rejects.toThrow(`Port ${port} is already in use`);
});

it('serves the console compressed and unframeable, and caches only hashed files', async () => {
  const script = 'console.log(1);'.repeat(500);
  const mock = await start({
    consoleDir: tempFolder({ 'index.html': '<p>Hi', 'config.json': '{}', 'assets/a-1.js': script }),
  });
  const page = await fetch(mock.url);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    'cache-control': 'no-cache',
    'content-security-policy': "frame-ancestors 'none'",
    'x-content-type-options': 'nosniff',
  });
  const asset = await fetch(`${mock.url}/assets/a-1.js`);
  expect(Object.fromEntries(asset.headers)).toMatchObject({
    'content-encoding': 'gzip',
    'cache-control': expect.stringContaining('immutable'),
  });
  expect(await asset.text()).toBe(script);
  expect((await fetch(`${mock.url}/assets/gone.js`)).headers.get('cache-control')).toBe('no-cache');
  expect(
    parseConfig(await (await fetch(`${mock.url}/config.json`)).json(), mock.url).capabilities.demoLogin,
  ).toBeDefined();
});
