import { checkOptionNames } from '@x/options';
import type { Input } from './signature.ts';

/** For each input, its axes: a size, or the name of one that may have any. */
export type Axes = (number | string)[][];

// Odd sizes alternate with ones that halve often, so that every stride meets both. Large ones come first, as an axis
// that shrinks to 1 is recorded with fewer ops.
const LENGTHS = [
  1031, 832, 513, 448, 385, 352, 257, 208, 131, 112, 67, 56, 37, 44, 29, 28, 23, 26, 19, 14, 13, 10, 11, 6, 7, 4, 5, 3,
];
const BATCHES = [7, 22, 11, 17, 31, 34, 41, 38, 43, 47, 53, 46, 59, 61];

/** Which axes may have any size: a level, or for each input the names of its axes, with null for those of the example's size. */
export type Dynamic = 'all' | 'batch' | 'none' | Readonly<Record<string, readonly (string | null)[]>>;

const namesIn = (axes: Axes): string[] => [...new Set(axes.flat().filter((axis) => typeof axis === 'string'))];

/** An axis named `past + length` is as long as those two together, if both are axes. */
function partsOf(name: string, axes: Axes): string[] {
  const parts = name.split(/\s*\+\s*/);
  return parts.every((part) => axes.some((shape) => shape.includes(part))) ? parts : [name];
}

export const freeNames = (axes: Axes): string[] => namesIn(axes).filter((name) => partsOf(name, axes).length === 1);

export const summandsOf = (axes: Axes): string[] => namesIn(axes).flatMap((name) => partsOf(name, axes).slice(0, -1));

export const shapesAt = (axes: Axes, sizeOf: (name: string) => number): number[][] =>
  axes.map((shape) =>
    shape.map((axis) =>
      typeof axis === 'number' ? axis : partsOf(axis, axes).reduce((sum, part) => sum + sizeOf(part), 0),
    ),
  );

/** A decoder's mask covers the cache and the new tokens, whatever its file calls that axis. */
function withSums(axes: Axes): Axes[] {
  const lengths = freeNames(axes).filter((name) => name !== batchNameOf(axes));
  if (lengths.length !== 3) return [];
  return lengths.map((total) => {
    const sum = lengths
      .filter((name) => name !== total)
      .sort((a, b) => Number(/past/.test(b)) - Number(/past/.test(a)))
      .join(' + ');
    return axes.map((shape) => shape.map((axis) => (axis === total ? sum : axis)));
  });
}

function asNamed(inputs: Input[], named: Exclude<Dynamic, string>): Axes {
  checkOptionNames(
    'dynamic',
    named,
    inputs.map(({ name }) => name),
  );
  return inputs.map(({ name, shape, example = shape }) => {
    const axes = example.map((size, axis) => named[name]?.[axis] ?? size);
    if (axes.includes(null) || (named[name]?.length ?? 0) > axes.length)
      throw new RangeError(`dynamic needs a name, or an example, for each of the ${axes.length} axes of "${name}".`);
    return axes as Axes[number];
  });
}

const batchNameOf = (axes: Axes): unknown => axes.find(([first]) => typeof first === 'string')?.[0];

export const hasLengths = (axes: Axes): boolean => namesIn(axes).some((name) => name !== batchNameOf(axes));

/**
 * The ways to leave axes open, the most open first: each by itself, those at one place together, and then, if there is
 * an example to take sizes from, all but those at one place, and the batch alone.
 */
export function waysToOpen(inputs: Input[], dynamic: Dynamic): Axes[] {
  if (typeof dynamic === 'object') return [asNamed(inputs, dynamic)];
  const isOpen = ({ shape }: Input, axis: number): boolean => axis < shape.length && typeof shape[axis] !== 'number';
  const plainName = ({ shape }: Input, axis: number): string =>
    axis === 0 ? 'batch' : shape.length <= 3 && axis === 1 ? 'length' : `axis_${axis}`;
  const together = (_: Input, axis: number): string => {
    const first = inputs.find((input) => isOpen(input, axis))!;
    return String(first.shape[axis] ?? plainName(first, axis));
  };
  const apart = (input: Input, axis: number): string =>
    axis === 0 || inputs.filter((other) => isOpen(other, axis)).length === 1
      ? together(input, axis)
      : String(input.shape[axis] ?? `${input.name}_${plainName(input, axis)}`);
  const way = (name: typeof apart, stays: (axis: number) => boolean): (number | string | undefined)[][] =>
    inputs.map((input) =>
      input.shape.map((size, axis) =>
        typeof size === 'number' ? size : stays(axis) ? name(input, axis) : input.example?.[axis],
      ),
    );

  const places = [...new Set(inputs.flatMap(({ shape }) => [...shape.keys()].slice(1)))];
  const all = [
    way(apart, () => true),
    ...withSums(way(apart, () => true) as Axes),
    way(together, () => true),
    ...places.map((place) => way(together, (axis) => axis !== place)),
  ];
  const ways =
    dynamic === 'none'
      ? [way(together, () => false)]
      : [...(dynamic === 'all' ? all : []), way(together, (axis) => axis === 0)];
  return [...new Map(ways.map((each) => [JSON.stringify(each), each])).values()].filter(
    (each): each is Axes => !each.flat().includes(undefined),
  );
}

/**
 * Records a model at enough sizes to tell how its graph depends on them. Sizes that it refuses are passed over, and so
 * are those that a weight has, where an op might be left out by chance. Gives nothing if too few are left.
 */
export function probe<Recorded>(
  axes: Axes,
  taken: ReadonlySet<number>,
  record: (shapes: number[][]) => Recorded | undefined,
): Recorded[] | undefined {
  const batchName = batchNameOf(axes);
  const names = freeNames(axes).filter((name) => name !== batchName);
  const isFree = (size: number): boolean => !taken.has(size) && !axes.flat().includes(size);
  const [lengths, batches] = [LENGTHS.filter(isFree), BATCHES.filter(isFree)];
  const found: Recorded[] = [];
  function attempt(place: number): boolean {
    const sizeOf = (name: string): number =>
      name === batchName
        ? batches[found.length % batches.length]!
        : lengths[(place + 2 * names.indexOf(name)) % lengths.length]!;
    const recorded = record(shapesAt(axes, sizeOf));
    return recorded !== undefined && found.push(recorded) > 0;
  }

  if (names.length === 0) return Array.from({ length: batchName ? 4 : 1 }).every(() => attempt(0)) ? found : undefined;
  const places: number[] = [];
  for (const place of lengths.keys()) if (places.length < 6 && attempt(place)) places.push(place);
  if (places.length < 3) return undefined;
  for (const place of places) if (found.length < 6) attempt(place);
  return found;
}
