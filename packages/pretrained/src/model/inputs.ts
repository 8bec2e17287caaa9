import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import type { Architecture, Inputs } from '../parts/architecture.ts';

/** A batch under transformers' names. A tensor alone counts as `input_ids` or `pixel_values`. */
export type PretrainedInputs =
  | tf.Tensor
  | { input_ids: tf.Tensor; attention_mask?: tf.Tensor; token_type_ids?: tf.Tensor }
  | { pixel_values: tf.Tensor };

const NAMES = { text: ['input_ids', 'attention_mask', 'token_type_ids'], pictures: ['pixel_values'] };

export function checkedInputs(x: PretrainedInputs, takes: Architecture['takes'], channels: number): Inputs {
  const [first, ...others] = NAMES[takes] as [string, ...string[]];
  const given = (x instanceof tf.Tensor ? { [first]: x } : x) as Record<string, tf.Tensor | undefined>;
  checkOptionsObject('The model', given, NAMES[takes]);
  const main = given[first];
  const layout = takes === 'text' ? '[batch, time]' : `[batch, ${channels}, height, width], with the channels first`;
  if (!(main instanceof tf.Tensor))
    throw new TypeError(`The model needs ${first}, as a tensor of the shape ${layout}.`);
  if (takes === 'text' ? main.rank !== 2 : main.rank !== 4 || main.shape[1] !== channels)
    throw new RangeError(`${first} must have the shape ${layout}, not [${main.shape.join(', ')}].`);
  for (const name of others) {
    if (
      given[name] !== undefined &&
      !(given[name] instanceof tf.Tensor && tf.util.arraysEqual(given[name].shape, main.shape))
    )
      throw new RangeError(`${name} must be a tensor with the shape of ${first}, [${main.shape.join(', ')}].`);
  }
  const dtype = takes === 'text' ? 'int32' : 'float32';
  return { ...given, [first]: main.dtype === dtype ? main : tf.cast(main, dtype) } as unknown as Inputs;
}
