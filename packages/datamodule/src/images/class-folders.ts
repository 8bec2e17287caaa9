import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { listImages } from './list-images.ts';

const TRAINING = /(^|[^a-z])train(ing)?(set)?($|[^a-z])/i;
const HELD_OUT = /(^|[^a-z])(val(id|idation)?|test(ing)?|dev|eval(uation)?|hold-?out)(set)?($|[^a-z])/i;

/** The class of a file under `folder`: the subfolder that it is in or below. */
export function classIn(folder: string, file: string): string | undefined {
  const [first, ...rest] = relative(folder, file).split(sep);
  return rest.length > 0 ? first!.normalize() : undefined;
}

/** What is no folder, or may not be read, holds nothing. */
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/**
 * If `folder` is named as validation or test data, the classes of the training folder beside it that has some of those
 * `found`. By its own folders alone, a split that lacks a class would give all later ones the wrong label.
 */
export async function trainingClasses(folder: string, found: ReadonlySet<string>): Promise<string[] | undefined> {
  const [parent, own] = [dirname(resolve(folder)), basename(resolve(folder))];
  if (!HELD_OUT.test(own) || TRAINING.test(own)) return undefined;
  const lists = new Map<string, string[]>();
  for (const name of (await namesIn(parent)).filter((name) => TRAINING.test(name))) {
    const sibling = join(parent, name);
    if (!(await namesIn(sibling)).some((entry) => found.has(entry.normalize()))) continue;
    const classes = [...new Set((await listImages(sibling)).files.flatMap((file) => classIn(sibling, file) ?? []))];
    if (classes.some((one) => found.has(one))) lists.set(sibling, classes);
  }
  if (new Set([...lists.values()].map((classes) => classes.join('/'))).size <= 1) return [...lists.values()][0];
  // Of a_train and b_train, the first belongs to a_test.
  const partner = [...lists].find(([path]) => basename(path).replace(TRAINING, '') === own.replace(HELD_OUT, ''));
  if (partner) return partner[1];
  throw new Error(
    `${folder} may belong to ${[...lists.keys()].join(' or ')}, whose classes differ. Give it the right one's \`classes\`.`,
  );
}
