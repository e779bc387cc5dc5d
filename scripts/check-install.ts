// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as the docs say.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const { name, version, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'countersign-install-'));

function run(cwd: string, command: string, ...args: string[]): void {
  execFileSync(command, args, { cwd, stdio: 'inherit' });
}

function check(label: string, source: string): void {
  console.log(`\nInstalling from ${source}`);
  const project = join(scratch, label);
  const installed = (path: string): string => join(project, 'node_modules', path);
  const install = (...specs: string[]): void => run(project, 'npm', 'install', '--no-audit', '--no-fund', ...specs);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  install(source);

  for (const library of ['react', 'vite', '@playwright/test']) {
    assert(!existsSync(installed(library)), `${library} must not be installed with the package`);
  }
  assert.equal(execFileSync(installed('.bin/countersign'), ['--version'], { encoding: 'utf8' }).trim(), version);

  install(...['@playwright/test', 'typescript', '@types/node'].map((tool) => `${tool}@${devDependencies[tool]}`));
  cpSync(installed(`${name}/examples`), join(project, 'examples'), { recursive: true });
  cpSync('e2e/kit/command.spec.ts', join(project, 'examples/kit/command.spec.ts'));
  const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: ['node'] };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  run(project, installed('.bin/tsc'));
  run(project, installed('.bin/playwright'), 'test', '--config', 'examples/kit');
}

try {
  run('.', 'npm', 'pack', '--silent', '--pack-destination', scratch);
  check('packed', join(scratch, `${name}-${version}.tgz`));
  check('git', `git+${pathToFileURL(resolve('.'))}`);
  console.log('\nBoth installs work. The git one was of the last commit.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
