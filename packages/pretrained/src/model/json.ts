import type { Json } from './config.ts';

export function parseJson<Value = Json>(bytes: Uint8Array, name: string): Value {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (typeof value === 'object' && value !== null) return value as Value;
    throw new TypeError('It holds no object.');
  } catch (cause) {
    throw new Error(`${name} is cut short, or is not JSON: ${(cause as Error).message}`, { cause });
  }
}

/** One of a folder's files, if it is there. */
export const jsonIn = <Value = Json>(files: ReadonlyMap<string, Uint8Array>, name: string): Value | undefined =>
  files.has(name) ? parseJson<Value>(files.get(name)!, name) : undefined;

/** Python tells 1.0 from 1, so the fields that were floats in the `original` file stay so. */
export function toJson(value: unknown, original?: Uint8Array): Uint8Array {
  const floats = new Set(
    Array.from(new TextDecoder().decode(original).matchAll(/("\w+")\s*:\s*-?\d+[.eE]/g), ([, name]) => name),
  );
  const text = JSON.stringify(value, null, 2).replace(/^ *("\w+"): -?\d+(?=,?$)/gm, (line, name) =>
    floats.has(name) ? `${line}.0` : line,
  );
  return new TextEncoder().encode(`${text}\n`);
}
