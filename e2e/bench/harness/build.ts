import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PEERS_DIR = fileURLToPath(new URL('../peers', import.meta.url));
export const PEER_BUILDS = join(PEERS_DIR, 'dist');

/** Each page to compare with: its folder under peers/, and the Vite mode that selects a variant. */
export const PEERS = {
  'assistant-ui': { folder: 'assistant-ui', mode: 'production' },
  'assistant-ui + streamdown': { folder: 'assistant-ui', mode: 'streamdown' },
  'AI SDK': { folder: 'ai-sdk', mode: 'production' },
  'AI SDK + virtua': { folder: 'ai-sdk', mode: 'virtual' },
  floor: { folder: 'floor', mode: 'production' },
};
export type PeerName = keyof typeof PEERS;

/** Runs a command with its output on stderr, which leaves stdout to the tables. */
export function shell(command: string, cwd?: string): void {
  execSync(command, { cwd, stdio: ['ignore', 2, 2] });
}

function install(root: string): void {
  const [lockfile, installed] = [join(root, 'package-lock.json'), join(root, 'node_modules/.package-lock.json')];
  if (!existsSync(lockfile) || (existsSync(installed) && statSync(installed).mtime >= statSync(lockfile).mtime)) return;
  shell('npm ci --ignore-scripts --no-audit --no-fund --loglevel error', root);
}

const built = new Set<PeerName>();

/** Installs and builds a peer with the console's own Vite, and gives the path at which it is served. */
export function buildPeer(name: PeerName): string {
  const { folder, mode } = PEERS[name];
  const path = `${folder}-${mode}`;
  if (!built.has(name)) {
    install(join(PEERS_DIR, folder));
    shell(`npx vite build ${folder} --config vite.config.ts --mode ${mode} --outDir ../dist/${path}`, PEERS_DIR);
    built.add(name);
  }
  return `/${path}/`;
}
