import { entryOf } from '../json.ts';
import { operations } from './table.ts';

/** Other names of the operations, in Keras 3, in TensorFlow's Python and in its graphs, once simplified. */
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
  // Elsewhere, as in tf.image or tf.keras.activations, the same name may mean another thing.
  const local = /^(?:compat\.v1\.)?(?:(?:math|nn|linalg|__operators__)\.)?(?:reduce_)?(\w+)$/.exec(text)?.[1];
  return entryOf(byName, local?.replaceAll('_', '').toLowerCase());
}

/** Other names of their options. */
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
