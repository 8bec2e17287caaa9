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

export const toJson = (value: unknown): Uint8Array => new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`);
