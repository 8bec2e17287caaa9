import { entryOf } from '../json.ts';
import { operations } from './table.ts';

/** These are the operations' other names in Keras 3 and TensorFlow, in lower case and without underscores. */
const SYNONYMS = {
  abs: 'absolute',
  add: 'addv2',
  clip: 'clipbyvalue',
  concat: 'concatenate',
  div: 'divide truedivide truediv realdiv',
  hardSilu: 'hardswish',
  identity: 'copy converttotensor',
  max: 'amax',
  min: 'amin',
  mul: 'multiply',
  neg: 'negative',
  pow: 'power',
  silu: 'swish',
  sub: 'subtract',
  unitLength: 'l2normalize',
  var: 'variance',
};

const byName = Object.fromEntries(
  Object.keys(operations).flatMap((op) =>
    [op.toLowerCase(), ...(entryOf(SYNONYMS, op)?.split(' ') ?? [])].map((name) => [name, op]),
  ),
);

/** The operation for a name such as `TrueDivide` or `math.reduce_mean`. */
export function operationNamed(name: unknown): string | undefined {
  const text = String(name);
  // Only these modules are accepted, because in others, such as tf.image, the same name may mean another operation.
  const local = /^(?:compat\.v1\.)?(?:(?:math|nn|linalg|__operators__)\.)?(?:reduce_)?(\w+)$/.exec(text)?.[1];
  return entryOf(byName, local?.replaceAll('_', '').toLowerCase());
}

/** This maps the names that Keras and TensorFlow give to an operation's options to our names for them. */
export const OPTION_NAMES: Record<string, string> = {
  clipValueMax: 'max',
  clipValueMin: 'min',
  negativeSlope: 'alpha',
  newshape: 'shape',
  padWidth: 'paddings',
  perm: 'axes',
  sliceSpec: 'key',
  xMax: 'max',
  xMin: 'min',
};

/** The keywords that pass operands, in the operands' order. */
export const OPERAND_NAMES = ['condition', 'xs', 'a', 'x', 'x1', 'b', 'y', 'x2'];
