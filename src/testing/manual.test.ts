import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('every snippet in the manual is an example that the browser tests run', () => {
  const examples = readdirSync('examples/kit').map((file) => readFileSync(`examples/kit/${file}`, 'utf8'));
  const snippets = [...readFileSync('docs/testing.md', 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  expect(snippets).toHaveLength(4);
  for (const snippet of snippets) expect(examples).toContain(snippet);
});
