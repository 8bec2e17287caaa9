import { MAX_CONFIG_SIZE, MAX_NESTING } from './limits.ts';

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A value from a file, cut to fit in a message. */
export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? 'missing';
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

/** Looks up a name from a file among a table's own keys, so that a name such as "constructor" finds nothing. */
export const entryOf = <Entry>(table: Readonly<Record<string, Entry>>, name: unknown): Entry | undefined =>
  typeof name === 'string' && Object.hasOwn(table, name) ? table[name] : undefined;

/** This finds Infinity and NaN, which Python writes but JSON lacks. It matches strings too, to skip their contents. */
const NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|Infinity|NaN/gs;

export function parseJson(source: Uint8Array | string, what: string): Json {
  if (source.length > MAX_CONFIG_SIZE) throw new Error(`${what} has ${source.length} bytes. The limit is 100 MB.`);
  const text = typeof source === 'string' ? source : new TextDecoder().decode(source);
  let json: unknown;
  try {
    const finite = (token: string): string => (token === 'Infinity' ? '1e999' : token === 'NaN' ? '"NaN"' : token);
    json = JSON.parse(/[[ :-](Infinity|NaN)/.test(text) ? text.replace(NOT_FINITE, finite) : text);
  } catch (cause) {
    throw new Error(`${what} is cut short, or is not JSON.`, { cause });
  }
  if (!isObject(json)) throw new Error(`${what} is not a JSON object.`);
  let level: object[] = [json];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_NESTING) throw new Error(`${what} is nested more than ${MAX_NESTING} levels deep.`);
    level = level.flatMap((node) => Object.values(node).filter((value) => typeof value === 'object' && value !== null));
  }
  return json;
}
