const INVISIBLE = String.raw`(?![\t\n]|\r\n)[\p{Cc}\p{DI}\u2028\u2029\ufff9-\ufffb]`;
const RIGHT_TO_LEFT = String.raw`[\u05d0-\u05f4\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]`;
// Arabic to Sinhala, then Myanmar, Khmer and Mongolian: the scripts that are spelt with joiners.
const JOINING = String.raw`[\u0620-\u0dff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff\u1820-\u18aa\ufb50-\ufdff\ufe70-\ufefc]`;
const UNSPACED = String.raw`[\u0e01-\u0eff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff]`;

// Each allows one character in a place where writing needs it, so a run of them cannot carry a hidden message.
const ORDINARY = [
  String.raw`(?<=\p{ExtPict})[\ufe0e\ufe0f]`,
  String.raw`(?<=[#*\d])\ufe0f(?=\u20e3)`,
  String.raw`(?<=\p{ExtPict}[\ufe0f\p{EMod}]?)\u200d(?=\p{ExtPict})`,
  // The flags of England, Scotland and Wales are the only tag sequences that fonts draw.
  String.raw`(?<=\u{1f3f4})\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}`,
  String.raw`(?<=${JOINING})[\u200c\u200d]`,
  String.raw`(?<=${UNSPACED})\u200b(?=${UNSPACED})`,
  String.raw`(?<=${RIGHT_TO_LEFT}[\p{M}\p{P} ]{0,3})[\u200e\u200f\u061c]|[\u200e\u200f\u061c](?=${RIGHT_TO_LEFT})`,
  String.raw`(?<=\p{Ideo})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  String.raw`(?<=[\u1820-\u18aa])[\u180b-\u180f]`,
].join('|');

const SUSPECT = /[^\t\n -~\u00a0-\u00ac\u00ae-\u034e\u2010-\u2027]/;
const HIDDEN = new RegExp(`(?=${INVISIBLE})(?:${ORDINARY}|(.))`, 'gsu');

function markOf(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** Splits text so that even entries are ordinary text and odd entries are the marks for a run of hidden characters. */
export function splitAtInvisible(text: string): string[] {
  if (!SUSPECT.test(text)) return [text];
  const parts: string[] = [];
  let end = 0;
  for (const { 1: hidden, index } of text.matchAll(HIDDEN)) {
    if (hidden === undefined) continue;
    if (index === end && end > 0) parts[parts.length - 1] += markOf(hidden);
    else parts.push(text.slice(end, index), markOf(hidden));
    end = index + hidden.length;
  }
  parts.push(text.slice(end));
  return parts;
}

/** Spells out characters that hide or reorder text, for places that take only a string. */
export function revealInvisible(text: string): string {
  return splitAtInvisible(text).join('');
}
