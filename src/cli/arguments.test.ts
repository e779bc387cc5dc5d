import { expect, test } from 'vitest';
import { parseCommand } from './arguments.ts';

test('with no arguments it runs the mock on loopback, with its data in the working folder', () => {
  expect(parseCommand([])).toMatchObject({ kind: 'mock', address: { host: '127.0.0.1' }, dataDir: '.countersign' });
});

test.each([
  ['ws://db.local:8080', 'http://db.local:8080'],
  ['wss://db.local/sys/default/shop', 'https://db.local'],
  ['http://db.local:8080/', 'http://db.local:8080'],
  ['db.local:8080', 'http://db.local:8080'],
])('takes the server address %s as pasted', (pasted, server) => {
  expect(parseCommand(['--server', pasted, '--repo', 'shop'])).toMatchObject({
    kind: 'proxy',
    target: { server, repository: 'shop', tenant: 'default' },
  });
});

test('offers the agents named on the command line, with or without a mode', () => {
  const { target } = parseCommand(['--server', 'db', '--repo', 'shop', '--agent', 'a=manual', '--agent', 'b']);
  expect(target.agents).toEqual([{ name: 'a', mode: 'manual' }, { name: 'b' }]);
});

test.each([
  [['--port', '70000'], /--port takes a number/],
  [['--port', '80a'], /--port takes a number/],
  [['--host', ''], /--host needs a value/],
  [['--repo', 'shop'], /--repo needs --server/],
  [['--server', 'db'], /needs --repo/],
  [['--server', 'ftp://db', '--repo', 'shop'], /not a server address/],
  [['--server', 'db', '--repo', 'a/b'], /"repository" is wrong/],
  [['--server', 'db', '--repo', 'shop', '--data', 'x'], /--data is for the mock/],
  [['--prot', '1'], /Unknown option '--prot'/],
])('refuses %j and names the cause', (args, message) => {
  expect(() => parseCommand(args)).toThrow(message);
});
