const decoder = new TextDecoder('utf-8', { fatal: true });

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
/** A string, which is matched only to pass over it, or a bare word or number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN|-?\d[\d.eE+-]*/g;

/** Python writes NaN and Infinity, which JSON lacks. An integer too long for a float keeps its digits, as a string. */
function inStandardJson(token: string): string {
  if (token === 'NaN') return 'null';
  if (token.endsWith('Infinity')) return token.replace('Infinity', '1e999');
  return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** One record's value. `place` says where it is, for an error. */
export function parseJson(bytes: Uint8Array, place: () => string): unknown {
  try {
    const text = decoder.decode(bytes);
    const needsCare = text.includes('NaN') || text.includes('Infinity') || LONG_INTEGER.test(text);
    return JSON.parse(needsCare ? text.replace(TOKEN, inStandardJson) : text);
  } catch (cause) {
    const problem =
      cause instanceof SyntaxError
        ? `is not valid JSON (${cause.message.replace(/\p{Cc}/gu, ' ')}). Correct it or remove it`
        : 'is not UTF-8 text. Save the file as UTF-8';
    throw new Error(`${place()}: the record ${problem}.`, { cause });
  }
}
