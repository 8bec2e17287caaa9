/** One object of a tokenizer.json, such as a normalizer. */
export type Settings = Readonly<Record<string, unknown>>;

interface Kinds {
  string: string;
  number: number;
  boolean: boolean;
  object: Settings;
  list: unknown[];
}

export function expect<Kind extends keyof Kinds>(value: unknown, kind: Kind, what: string): Kinds[Kind] {
  if (value != null && (Array.isArray(value) ? 'list' : typeof value) === kind) return value as Kinds[Kind];
  throw new Error(`${what} ${value == null ? 'is missing' : `is no ${kind}`}.`);
}

export function field<Kind extends keyof Kinds>(
  settings: Settings,
  name: string,
  kind: Kind,
  fallback?: Kinds[Kind],
): Kinds[Kind] {
  const owner = typeof settings.type === 'string' ? ` of ${settings.type}` : '';
  return expect(settings[name] ?? fallback, kind, `The field "${name}"${owner}`);
}

export function expectId(value: unknown, what: string): number {
  if (Number.isInteger(value) && (value as number) >= 0 && (value as number) < MAX_ID) return value as number;
  throw new Error(`The id of ${what} is no whole number from 0 to ${MAX_ID - 1}.`);
}

export const MAX_ID = 2 ** 26;

/** Makes a stage of the pipeline with the entry of `table` that its settings name as their `type`. */
export function build<Stage>(
  role: string,
  table: Readonly<Record<string, (settings: Settings) => Stage>>,
  value: unknown,
): Stage {
  const settings = expect(value, 'object', `A ${role}`);
  const type = expect(settings.type, 'string', `The type of a ${role}`);
  if (Object.hasOwn(table, type)) return table[type]!(settings);
  throw new Error(`The ${role} ${type} is not supported. These are: ${Object.keys(table).join(', ')}.`);
}
