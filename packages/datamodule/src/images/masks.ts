import { isNdArray } from '@x/collections';
import { show } from '@x/options/values';
import { allocate } from '../datasets/allocate.ts';
import { pictureOf, toNdArray, type Picture } from './picture.ts';

const MAX_DEPTH = 32;

/** The shape of an array of any kind, or undefined for other values. */
function shapeOf(value: unknown): readonly number[] | undefined {
  if (isNdArray(value)) return value.shape;
  if (ArrayBuffer.isView(value)) return [(value as Uint8Array).length];
  const shape = [];
  for (; Array.isArray(value) && shape.length < MAX_DEPTH; value = value[0]) shape.push(value.length);
  return typeof value === 'number' || typeof value === 'boolean' ? shape : undefined;
}

/**
 * A sample's other fields, with `move` applied to the masks among them. An array that may describe places in the picture,
 * but cannot be moved with it, is refused. `names` settles which fields are masks.
 */
export function moveMasks(
  fields: Record<string, unknown>,
  { height, width }: Picture,
  names: readonly string[] | undefined,
  move: (mask: Picture) => Picture,
): Record<string, unknown> {
  const absent = names?.find((name) => !(name in fields));
  if (absent !== undefined) throw new TypeError(`masks names the field ${show(absent)}, which the sample lacks.`);

  const visit = (value: unknown, path: string[]): unknown => {
    if (names && !names.includes(path[0]!)) return value;
    const shape = shapeOf(value);
    if (!shape) {
      if ((!Array.isArray(value) && value?.constructor !== Object) || path.length > MAX_DEPTH) return value;
      const parts = Object.entries(value).map(([key, part]) => [key, visit(part, [...path, key])] as const);
      return Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
    }
    if (isNdArray(value) && shape.length <= 3 && shape[0] === height && shape[1] === width) {
      return toNdArray(move(pictureOf('A mask', value)), shape.length);
    }
    const sides = shape.filter((side) => side > 1);
    if (!names && sides.length < 2 && sides[0] !== height * width) return value;
    throw new TypeError(
      `imageTransform moves the picture's pixels, but cannot move ${path.join('.')}, of the shape ${show(shape)}, with ` +
        `them. A mask must be a { data, shape } of [${height}, ${width}] or [${height}, ${width}, channels]. ` +
        'If it does not depend on places in the picture, list the fields that do in the option masks, as in masks: [].',
    );
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, visit(value, [name])]));
}

/** The mask, in int32 if its own type cannot hold `fill`, as bytes cannot hold -100. */
export function ableToHold(mask: Picture, fill: number): Picture {
  const { data } = mask;
  if (typeof data[0] === 'bigint' || allocate(data, 1).fill(fill)[0] === fill) return mask;
  return { ...mask, data: new Int32Array(data) };
}
