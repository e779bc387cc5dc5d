import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { previewJson } from './json-preview.ts';
import { JsonView } from './json-view.tsx';

const shown = (value) =>
  renderToStaticMarkup(<JsonView value={value} fileName="result.json" />)
    .replace(/<[^>]*>/g, '')
    .replaceAll('&quot;', '"');

test.each([[0], [false], [''], [null], [[]], [{}], [{ a: [1, { b: 'C:\\new' }], c: null }]])(
  'shows %j whole',
  (value) => expect(shown(value)).toBe(JSON.stringify(value, null, 2)),
);

test('marks hidden characters in keys and values', () => {
  expect(shown({ 'a\u200b': 'b\u202e' })).toContain('"a⟨U+200B⟩": "b⟨U+202E⟩"');
});

test.each([
  ['a long string', 'x'.repeat(5_000_000)],
  ['a long key', { ['x'.repeat(5_000_000)]: 1 }],
  ['many rows', Array.from({ length: 50_000 }, (_, id) => ({ id, note: 'x'.repeat(100) }))],
  ['deep nesting', Array.from({ length: 100_000 }).reduce((inner) => [inner], 0)],
])('cuts %s, says so and offers the whole', (_, value) => {
  expect(shown(value).length).toBeLessThan(20_000);
  expect(shown(value)).toMatch(/more.*This preview is cut\.Download all$/s);
});

test('does not read the rows that it leaves out', () => {
  let reads = 0;
  const rows = new Proxy(Array(1_000_000).fill(1), { get: (target, key) => ++reads && target[key] });
  expect(previewJson(rows).isCut).toBe(true);
  expect(reads).toBeLessThan(300);
});
