import { existsSync, readFileSync } from 'node:fs';

/** What `convert` makes of a JSON file, or undefined if there is none. An error names the file. */
export function readJsonFile<Json, Result>(file: string, convert: (json: Json) => Result): Result | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return convert(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (cause) {
    throw new Error(`Cannot read ${file}; mend or remove it. ${(cause as Error).message}`, { cause });
  }
}
