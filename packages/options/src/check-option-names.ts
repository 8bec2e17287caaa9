import { nearestName } from './nearest-name.ts';

/**
 * Refuses an option that `owner` does not know, which would otherwise be dropped without a word.
 * One whose value is `undefined` asks for nothing, and is let through.
 *
 * @throws A `TypeError` that suggests the nearest of the `known` names, and lists them all.
 */
export function checkOptionNames(owner: string, options: object, known: readonly string[]): void {
  for (const name of Object.keys(options))
    if (isUnknown(name, options, known)) throw new TypeError(describe(owner, name, known));
}

function isUnknown(name: string, options: object, known: readonly string[]): boolean {
  return !known.includes(name) && (options as Record<string, unknown>)[name] !== undefined;
}

function describe(owner: string, name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known);
  const advice = nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
  return `${owner} has no option "${name}".${advice} ${list(known)}`;
}

/** Like {@link checkOptionNames}, but first refuses what is no object, such as the 10 in `run(data, 10)`. */
export function checkOptionsObject(owner: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null) {
    const given = options == null ? options : `a ${typeof options}`;
    throw new TypeError(`${owner} takes an object of options, but got ${given}. ${list(known)}`);
  }
  checkOptionNames(owner, options, known);
}

function list(known: readonly string[]): string {
  return known.length === 0 ? 'It has no options.' : `Its options are ${known.join(', ')}.`;
}
