import { expect, test } from 'vitest';
import { revealInvisible } from './reveal-invisible.ts';

test.each([
  ['an override', 'invoice\u202efdp.exe', 'invoice⟨U+202E⟩fdp.exe'],
  ['an isolate', '\u2066a\u2069', '⟨U+2066⟩a⟨U+2069⟩'],
  ['zero-width characters', 'ad\u200b\u200d\ufeffmin', 'ad⟨U+200B⟩⟨U+200D⟩⟨U+FEFF⟩min'],
  ['tags', 'a\u{e0041}', 'a⟨U+E0041⟩'],
  ['tags that pose as a flag', '🏴\u{e0072}\u{e006d}\u{e007f}', '🏴⟨U+E0072⟩⟨U+E006D⟩⟨U+E007F⟩'],
  ['selectors heaped on an emoji', '❤\ufe0f\ufe0f\u{e0100}', '❤\ufe0f⟨U+FE0F⟩⟨U+E0100⟩'],
  ['joiners heaped on Persian', 'می\u200c\u200c', 'می\u200c⟨U+200C⟩'],
  ['controls', 'a\u001b[2K\rb\0', 'a⟨U+001B⟩[2K⟨U+000D⟩b⟨U+0000⟩'],
  ['a direction mark among digits', '10\u200f 20', '10⟨U+200F⟩ 20'],
  ['a soft hyphen and a filler', 'a\u00ad\u3164', 'a⟨U+00AD⟩⟨U+3164⟩'],
])('marks %s', (_, text, marked) => expect(revealInvisible(text)).toBe(marked));

test.each([
  ['white space', 'a\tb\r\nc\n\u00a0'],
  ['Arabic', 'مَرْحَبًا بالعالم'],
  ['Hebrew with a direction mark', 'שלום!\u200f abc'],
  ['Persian', 'می\u200cخواهم'],
  ['Hindi and Sinhala', 'क्\u200dष ශ්\u200dරී'],
  ['emoji', '👨‍👩‍👧‍👦 👩🏽‍💻 ❤️‍🔥 🏳️‍🌈 1️⃣ 🇳🇴 ☺︎'],
  ['the flag of Scotland', '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'],
])('leaves %s alone', (_, text) => expect(revealInvisible(text)).toBe(text));
