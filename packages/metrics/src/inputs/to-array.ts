import { inspect } from '@x/platform';

type Values = ArrayLike<number> | BigInt64Array | BigUint64Array;
type Nested = Values | readonly boolean[] | readonly Nested[];

/** Flat row-major values with a shape, or an array of numbers, plain or typed, nested to any depth. */
export type MetricInput = { readonly data: Values; readonly shape: readonly number[] } | Nested;

/** Flat row-major values with their shape. */
export interface MetricArray {
  readonly data: ArrayLike<number> & Iterable<number>;
  readonly shape: readonly number[];
  /** A step sets it on predictions: what its loss turned these logits into probabilities with, or `none` if the model did. */
  readonly activation?: 'sigmoid' | 'softmax' | 'none' | undefined;
  /** A step sets it on predictions if its loss takes each element for a choice of its own. */
  readonly binary?: boolean | undefined;
  /** A step sets it on targets: the label that its loss leaves out. */
  readonly ignoreIndex?: number | undefined;
}

const MAX_DIMENSIONS = 32;

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

export const sameShape = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((size, axis) => size === b[axis]);

/** Whether the shapes are equal, but for a last axis of size 1 on one of them. */
export const matchesElementwise = (a: readonly number[], b: readonly number[]): boolean =>
  sameShape(a, b) || sameShape([...a, 1], b) || sameShape(a, [...b, 1]);

export function shapeMismatch(who: string, predictions: MetricArray, targets: MetricArray, cure: string): Error {
  return new Error(
    `${who}: predictions of shape [${predictions.shape.join(', ')}] do not fit targets of shape ` +
      `[${targets.shape.join(', ')}]. ${cure}`,
  );
}

/** Both inputs in flat form, or undefined for an empty batch. */
export function toArrays(
  who: string,
  predictions: MetricInput,
  targets: MetricInput,
): [MetricArray, MetricArray] | undefined {
  const p = toArray(predictions, `${who}: predictions`);
  const t = toArray(targets, `${who}: targets`);
  if (p.data.length > 0 && t.data.length > 0) return [p, t];
  if (p.data.length === 0 && t.data.length === 0) return undefined;
  throw shapeMismatch(who, p, t, 'Only one of them is empty.');
}

export function toArray(input: unknown, what: string): MetricArray {
  if (isList(input)) return flatten(input, what);
  const { data, shape } = (input ?? {}) as { data?: unknown; shape?: unknown };
  if (!isList(data) || !Array.isArray(shape)) {
    throw new TypeError(
      `${what} must be an array or { data, shape }, but got ${inspect(input, { depth: -1 })}. ` +
        'For a tensor, pass { data: tensor.dataSync(), shape: tensor.shape }.',
    );
  }
  const flat = flatten(data, what).data;
  if (shape.reduce((size, length) => size * length, 1) !== flat.length) {
    throw new RangeError(`${what} have ${flat.length} values, which does not fit their shape [${shape.join(', ')}].`);
  }
  const array = { data: flat, shape };
  for (const name of ['activation', 'binary', 'ignoreIndex'] as const) {
    const value = (input as MetricArray)[name];
    if (value !== undefined) Object.defineProperty(array, name, { value });
  }
  return array;
}

function flatten(list: ArrayLike<unknown>, what: string): MetricArray {
  if (!Array.isArray(list) && typeof list[0] === 'number') return { data: list as Float32Array, shape: [list.length] };

  const shape: number[] = [];
  for (let level: unknown = list; isList(level); level = level[0]) {
    if (shape.push(level.length) > MAX_DIMENSIONS) {
      throw new RangeError(`${what} are nested more than ${MAX_DIMENSIONS} deep.`);
    }
  }

  const data: number[] = [];
  const path: number[] = [];
  const refuse = (expected: string, found: unknown): Error =>
    new TypeError(
      `${what}[${path.join('][')}] must be ${expected}, but is ${inspect(found, { depth: 0, maxArrayLength: 5 })}.`,
    );
  function visit(item: unknown): void {
    const length = shape[path.length];
    if (length === undefined) {
      if (typeof item !== 'number' && typeof item !== 'boolean' && typeof item !== 'bigint') {
        throw refuse('a number', item);
      }
      data.push(Number(item));
      return;
    }
    if (!isList(item) || item.length !== length) throw refuse(`an array of ${length}, like the first`, item);
    for (let index = 0; index < length; index++) {
      path.push(index);
      visit(item[index]);
      path.pop();
    }
  }
  visit(list);
  return { data, shape };
}
