const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|[a-z][a-z\d]{1,31});/gi;
const named = new Map<string, string>();

export function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(ENTITY, (entity, decimal?: string, hex?: string) => {
    if (!decimal && !hex) return decodeNamed(entity);
    const code = decimal ? Number(decimal) : Number(`0x${hex}`);
    const isCharacter = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return isCharacter ? String.fromCodePoint(code) : '\ufffd';
  });
}

// The browser knows all 2,000 names. Its parser is given one name, never markup, in a document that is not shown.
function decodeNamed(entity: string): string {
  const known = named.get(entity);
  if (known) return known;
  const decoded = new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent;
  // HTML also reads "&notes;" as "¬es;", which Markdown does not.
  if (decoded.length > 1 && decoded.endsWith(';')) return entity;
  named.set(entity, decoded);
  return decoded;
}
