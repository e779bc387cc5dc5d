import * as fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { allChunks } from './chunks.ts';
import { highlight } from './highlight.ts';
import { Markdown, MarkdownView } from './markdown.tsx';
import { createReader } from './reader.ts';

const html = (text) => renderToStaticMarkup(<Markdown text={text} />);
const tags = (text) =>
  html(text).replace(/ (dir|class|target|rel|title|tabindex)="[^"]*"|<\/?(div|span|bdi)[^>]*>/g, '');
const words = (text) => html(text).replace(/<[^>]*>/g, '');
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

describe('structure', () => {
  test.each([
    ['one\ntwo\n\nthree', '<p>one\ntwo</p><p>three</p>'],
    ['a\r\nb\r\n\r\n- c\r\n', '<p>a\nb</p><ul><li>c</li></ul>'],
    ['# A\ntext\n\nB\n---', '<h3>A</h3><p>text</p><h4>B</h4>'],
    ['**a** _b_ ~~c~~ `d` \\*', '<p><strong>a</strong> <em>b</em> <del>c</del> <code>d</code> *</p>'],
    ['3. a\n\n4. b\n   - c\n\n   d', '<ol start="3"><li>a</li><li>b<ul><li>c</li></ul><p>d</p></li></ol>'],
    ['Born in\n1984. Then', '<p>Born in\n1984. Then</p>'],
    ['> a\nb\n\n***', '<blockquote><p>a\nb</p></blockquote><hr/>'],
    [
      'Rows:\na | b\n-|-\n1 | 2\n\nend',
      '<p>Rows:</p><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1</td><td>2</td></tr></tbody></table><p>end</p>',
    ],
  ])('%j', (text, expected) => expect(tags(text)).toBe(expected));

  test('a fence holds blank lines, markers and shorter fences', () => {
    expect(tags('````md\n# a\n\n```\n- b\n````\nc')).toContain('<code># a\n\n```\n- b\n</code></pre><p>c</p>');
  });

  test('a fence inside an item stays in the item', () => {
    expect(tags('1. a\n   ```sh\n   ls\n\n   pwd\n   ```\n2. b')).toContain('ls\n\npwd</code></pre></li><li>b</li>');
  });

  test('task items show their state, in tight and loose lists', () => {
    expect(
      html('- [x] a\n- [ ] b\n\n- [x] c\n\n  d')
        .match(/<input[^>]*>/g)
        .map((box) => box.includes('checked')),
    ).toEqual([true, false, true]);
  });

  test('a long list keeps counting and stays one list', () => {
    const page = html(lines(70, () => '1. item'));
    expect(page.match(/start="\d+"/g)).toEqual(['start="1"', 'start="33"', 'start="65"']);
    expect(page.match(/role="list"/g)).toHaveLength(1);
  });

  test('a reference finds a definition further down', () => {
    expect(html('See [docs].\n\n[docs]: https://example.com/d')).toContain('href="https://example.com/d"');
  });

  test('numeric entities are decoded once, and not in code', () => {
    expect(words('&#65;&#x42; &#38;lt; &#0; `&#65;`')).toBe('AB &amp;lt; \ufffd &amp;#65;');
  });

  test('a comment keeps its colour across chunks', () => {
    expect(highlight([['/* a\n'], ['b */ if\n']], 'c')[1]).toEqual(['cccc kk ']);
  });
});

describe('untrusted text', () => {
  test.each([
    '<script>alert(1)</script>',
    'a <img src=x onerror=alert(1)>',
    '[a](javascript:alert(1))',
    '[a](&#106;avascript:alert(1))',
    '<javascript:alert(1)>',
    '![a](data:image/png;base64,AAAA)',
    '[a](#/approvals)',
    '[a](//example.com)',
  ])('%s stays text', (text) => expect(tags(text)).toBe(renderToStaticMarkup(<p>{text}</p>)));

  test.each([
    ['[bank.example](https://evil.example/x)', 'bank.example (evil.example)'],
    ['<https://bank.example@evil.example>', 'https://bank.example@evil.example (evil.example)'],
    ['https://example.com/a', 'https://example.com/a'],
    ['[write](mailto:a@example.com)', 'write (a@example.com)'],
    ['![chart](https://example.com/c.png)', 'Image: chart (example.com)'],
    ['[![badge](https://a.example/b.png)](https://c.example)', 'badge (c.example)'],
  ])('%s is one link that shows where it goes', (text, shown) => {
    expect(words(text)).toBe(shown);
    expect(html(text).match(/<(a|img) /g)).toEqual(['<a ']);
  });

  test.each(['a\u202eb', '`a\u202eb`', '```\na\u202eb\n```', 'a&#x202e;b', 'h|i\n-|-\na\u202eb|c'])(
    'the override in %j is marked',
    (text) => expect(words(text)).toContain('a⟨U+202E⟩b'),
  );

  test.each(['a|b\n-|-\n1|2|kept', '[note]: kept', '<!-- kept -->', '```js kept\n```'])('%j hides nothing', (text) =>
    expect(words(text)).toContain('kept'),
  );

  test.each(['>', '> - ', '- ', '*', '*a **a ', '[', '![[', '`a``', '<a ', '_*'])(
    '%j repeated 20,000 times still renders',
    (unit) => expect(words(`${unit.repeat(20_000)} end`)).toContain('end'),
    30_000,
  );
});

test('a flood of emphasis markers is shown as written', () => {
  const flood = `> ${'**a** '.repeat(500)}`.trim();
  expect(words(flood)).toBe(flood.replace('>', '&gt;'));
});

test('a table with too many columns inside a quote is shown as written', () => {
  expect(html(`> ${'a|'.repeat(700)}\n> ${'-|'.repeat(700)}\n> x\n`)).not.toContain('<blockquote');
});

test('link definitions past the limit define nothing', () => {
  const { links } = createReader()(
    lines(600, (index) => `[r${index}]: https://example.com`),
    false,
  );
  expect(Object.keys(links)).toHaveLength(500);
});

describe('streaming', { timeout: 30_000 }, () => {
  const fragments = [
    ...['\n', '\n', '\n\n', '\r\n', ' ', '  ', '\t', '```', '~~~', '- ', '1. ', '> ', '# ', '---', '|', '\n-|-\n'],
    ...['*', '**', '`', '[r]', '\n[r]: https://example.com\n', '<b>', '👩‍💻', '\\', 'long '.repeat(700)],
  ];
  const documents = fc
    .array(fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...fragments) }, fc.constant(undefined)), {
      size: 'max',
      maxLength: 60,
    })
    .map((parts) => parts.map((part, index) => part ?? `Q${index}Q`).join(''));

  test('any chunking ends equal to a one-shot render', () => {
    fc.assert(
      fc.property(documents, fc.array(fc.nat(), { size: 'max', maxLength: 80 }), (text, cuts) => {
        const read = createReader();
        for (const end of cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b))
          read(text.slice(0, end), true);
        expect(renderToStaticMarkup(<MarkdownView {...read(text, false)} />)).toBe(html(text));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('every word appears once and in order', () => {
    fc.assert(
      fc.property(documents, (text) => {
        expect(words(text).match(/Q\d+Q/g)).toEqual(text.match(/Q\d+Q/g));
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test('a final text that differs from the preview replaces it', () => {
    const read = createReader();
    read('```\nfirst\n', true);
    expect(read('second\nthird\n', false)).toEqual(createReader()('second\nthird\n', false));
  });

  test.each([
    ['code block', `\`\`\`js\n${lines(5000, (index) => `const value${index} = ${index};`)}`],
    ['table', `a|b\n-|-\n${lines(5000, (index) => `row ${index}|value`)}`],
    ['list', lines(5000, (index) => `- item ${index}`)],
    ['nested list', `- top\n${lines(5000, (index) => `  - item ${index}`)}`],
    ['paragraph', 'A short sentence. '.repeat(10_000)],
  ])('an update to one long %s leaves all but its end untouched', (_, text) => {
    const pieces = ({ blocks }) =>
      allChunks(blocks)
        .flat()
        .flatMap((block) => [block.head, ...allChunks(block.rows)]);
    const read = createReader();
    const before = new Set(pieces(read(text.slice(0, -100), true)));
    const changed = pieces(read(text, false)).filter((piece) => !before.has(piece));
    expect(changed.flat().join('').length).toBeLessThan(3100);
  });
});
