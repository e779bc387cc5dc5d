import { readFileSync } from 'node:fs';

const REASONS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'That is a folder, not a file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'It is not UTF-8 text. Save it as UTF-8.',
};

/** A UTF-8 file's text, without its byte order mark. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new Error(`${file}: ${REASONS[code] ?? message}`, { cause });
  }
}
