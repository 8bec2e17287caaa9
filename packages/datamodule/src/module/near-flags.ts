// The flags of other programs pass through a DataModule. One of its own that is misspelt must not pass as one of those.
import { editDistance } from '@x/options';
import { flagOf, type OptionSchema } from './option-schema.ts';

/** Shorter names are too often a letter apart by chance. */
const MIN_LETTERS = 4;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** The same letters, or one more, fewer or changed, or two swapped. `--min-size` is not near `--max-size`. */
function isNear(given: string, own: string): boolean {
  if (given === own) return true;
  if (own.length < MIN_LETTERS || given.replace(/\d/g, '') === own.replace(/\d/g, '')) return false;
  return editDistance(given, own) <= 1;
}

export function refuseNearFlags(schema: OptionSchema, words: readonly string[]): void {
  const flags = Object.entries(schema).flatMap(([name, { type }]) =>
    type === 'boolean' ? [flagOf(name), `--no-${flagOf(name).slice(2)}`] : [flagOf(name)],
  );
  for (const word of words.slice(0, words.includes('--') ? words.indexOf('--') : undefined)) {
    const [given = ''] = /^[-–—]+[a-z][^=]*/i.exec(word) ?? [];
    const meant = given && !flags.includes(given) && flags.find((flag) => isNear(lettersOf(given), lettersOf(flag)));
    if (meant) throw new TypeError(`There is no flag ${given}. Did you mean ${meant}?`);
  }
}

/** For values that another parser made, among which `batch_size` would be lost. */
export function refuseRespeltKeys(
  schema: OptionSchema,
  values: Readonly<Record<string, unknown>>,
  attributeOf: (name: string) => string,
): void {
  for (const name of Object.keys(schema)) {
    if (name in values || attributeOf(name) in values) continue;
    const given = Object.keys(values).find((key) => lettersOf(key) === lettersOf(name));
    if (given) throw new TypeError(`There is no option "${given}". Did you mean "${name}", the flag ${flagOf(name)}?`);
  }
}
