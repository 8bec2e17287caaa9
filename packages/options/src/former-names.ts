/** The names that version 0.1 had for an option or a field, which keep working. */
const FORMER_NAMES = { lr: 'learningRate', dir: 'saveDir', epsilon: 'eps' } as const;

type Renamed = keyof typeof FORMER_NAMES;

/**
 * The options, with what was given under the former name of `name` moved to `name`.
 *
 * @throws A `TypeError` if both names are given, with different values.
 */
export function withCurrentName<Options, Name extends Renamed>(
  owner: string,
  options: Options,
  name: Name,
): Omit<Options, (typeof FORMER_NAMES)[Name]> {
  const former = FORMER_NAMES[name];
  const given = options as Record<string, unknown> | null | undefined;
  if (given?.[former] === undefined) return options;
  const [value, formerValue] = [given[name], given[former]];
  if (value != null && formerValue !== null && !Object.is(value, formerValue)) {
    throw new TypeError(
      `${owner} got ${name}: ${String(value)} and ${former}: ${String(formerValue)}, two names for one option. Give only ${name}.`,
    );
  }
  // Inheriting keeps the options that are getters of a class.
  const moved = Object.create(given, { [name]: { value: value ?? formerValue, enumerable: true } });
  for (const key of Object.keys(given)) {
    if (key !== former && key !== name) Object.defineProperty(moved, key, { value: given[key], enumerable: true });
  }
  return moved;
}

/** The field that holds an optimizer's rate, if any. With both, `lr` may be a user's own, so `learningRate` counts. */
export function rateFieldOf(optimizer: unknown): 'lr' | 'learningRate' | undefined {
  const fields = [FORMER_NAMES.lr, 'lr'] as const;
  return fields.find((field) => typeof (optimizer as Record<string, unknown> | undefined)?.[field] === 'number');
}
