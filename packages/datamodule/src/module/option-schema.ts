import { show } from '@x/options/values';

interface OptionBase<Value> {
  /** The value when none is given. Without one, the option is `undefined` unless it is `required`. */
  default?: Value;
  /** Construction fails without a value. */
  required?: boolean;
  /** The flag's line in `--help`. */
  help?: string;
}

interface NumberOption extends OptionBase<number> {
  type: 'int' | 'number';
  /** The only values allowed. */
  choices?: readonly number[];
  /** The smallest value allowed. */
  min?: number;
  /** The largest value allowed. */
  max?: number;
}

interface StringOption extends OptionBase<string> {
  type: 'string';
  /** The only values allowed. */
  choices?: readonly string[];
}

interface BooleanOption extends OptionBase<boolean> {
  type: 'boolean';
}

/** One option of a DataModule: its type, default, limits and help text. */
export type OptionSpec = NumberOption | StringOption | BooleanOption;

/** Options by their camelCase names. */
export type OptionSchema = Readonly<Record<string, OptionSpec>>;

type ValueOf<Spec extends OptionSpec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { int: number; number: number; string: string; boolean: boolean }[Spec['type']];

/** The values that a schema describes, as `options` holds them. */
export type OptionValues<Schema extends OptionSchema> = {
  readonly [Name in keyof Schema]:
    | ValueOf<Schema[Name]>
    | (Schema[Name] extends { default: string | number | boolean } | { required: true } ? never : undefined);
};

type RequiredNames<Schema extends OptionSchema> = {
  [Name in keyof Schema]: Schema[Name] extends { required: true } ? Name : never;
}[keyof Schema];

/** The values that a constructor takes for a schema. */
export type OptionInputs<Schema extends OptionSchema> = {
  -readonly [Name in keyof Schema]?: ValueOf<Schema[Name]>;
} & { [Name in RequiredNames<Schema>]: ValueOf<Schema[Name]> };

const types = {
  int: { noun: 'a whole number', accepts: Number.isSafeInteger },
  number: { noun: 'a number', accepts: Number.isFinite },
  string: { noun: 'a string', accepts: (value: unknown) => typeof value === 'string' },
  boolean: { noun: 'true or false', accepts: (value: unknown) => typeof value === 'boolean' },
};

export function flagOf(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1-$2').replace(/([A-Z])([A-Z][a-z])/g, '$1-$2');
  return `--${words.toLowerCase()}`;
}

/** What `value` should have been, or undefined if it is valid. */
export function unmetExpectation(spec: OptionSpec, value: unknown): string | undefined {
  const { choices, min = -Infinity, max = Infinity } = spec as NumberOption;
  if (choices && !choices.includes(value as number)) return `one of ${choices.join(', ')}`;
  if (!types[spec.type].accepts(value)) return types[spec.type].noun;
  if ((value as number) < min) return `at least ${min}`;
  if ((value as number) > max) return `at most ${max}`;
  return undefined;
}

export function checkSchema(schema: OptionSchema, reserved: readonly string[]): void {
  for (const [name, spec] of Object.entries(schema)) {
    if (!/^[a-z][a-zA-Z\d]*$/.test(name)) {
      throw new TypeError(`The option name "${name}" must be in camelCase, such as batchSize.`);
    }
    if (reserved.includes(name)) throw new TypeError(`Every DataModule takes "${name}". Give the option another name.`);
    if (!Object.hasOwn(types, spec?.type)) {
      throw new TypeError(`Option ${name} has the type ${show(spec?.type)}. Use int, number, string or boolean.`);
    }
    if (spec.default === undefined) continue;
    if (spec.required) throw new TypeError(`Option ${name} is required and has a default. Remove one of the two.`);
    const expected = unmetExpectation(spec, spec.default);
    if (expected) throw new TypeError(`The default of ${name} must be ${expected}, not ${show(spec.default)}.`);
  }
}

/** Checks the given values and fills in the defaults. */
export function resolveOptions(schema: OptionSchema, given: Readonly<Record<string, unknown>>): object {
  const entries = Object.entries(schema).map(([name, spec]) => {
    const value = given[name] ?? spec.default;
    if (value === undefined) {
      if (spec.required) throw new TypeError(`Option ${name} (${flagOf(name)}) is required.`);
      return [name, undefined];
    }
    const expected = unmetExpectation(spec, value);
    if (expected) throw new TypeError(`Option ${name} (${flagOf(name)}) must be ${expected}, not ${show(value)}.`);
    return [name, value];
  });
  return Object.freeze(Object.fromEntries(entries));
}
