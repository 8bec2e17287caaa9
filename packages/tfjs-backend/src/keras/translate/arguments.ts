import type * as tf from '@tensorflow/tfjs';
import type { Json } from '../json.ts';
import { leaves, type Call, type Wire } from './entry.ts';
import { applyOperation, isWire } from './operation.ts';

/** A call as a layer here takes it. */
export interface Wiring {
  inputs: Wire[];
  /** Keywords that are options of the layer here. */
  options: Json;
  kwargs: { training?: boolean };
}

const FIRST_ARGUMENTS = ['inputs', 'sequences', 'x', 'query', 'value', 'key'];

/** `name` is unique to this call, and names the layers that it takes to attach masks. */
export function wiringOf({ args, kwargs }: Call, name: string, isKeras3: boolean): Wiring {
  const { training, mask, query_mask, value_mask, key_mask, attention_mask, use_causal_mask, initial_state, ...rest } =
    kwargs;
  const given = leaves([args, FIRST_ARGUMENTS.map((key) => rest[key])]).filter((input) => input != null);
  if (given.length === 0 || !given.every(isWire)) throw new Error('It is called with something other than tensors.');
  const odd = Object.keys(rest).find(
    (key) => !FIRST_ARGUMENTS.includes(key) && rest[key] != null && rest[key] !== false,
  );
  if (odd) throw new Error(`It is called with the argument ${odd}, which is not supported.`);

  // Keras 3 writes out how each mask is computed, and passes it by keyword. Here a mask travels with its tensor.
  const masks = mask ? leaves(mask) : [query_mask, value_mask, key_mask];
  const inputs = given.map((x, place) =>
    masks[place] ? applyOperation(`${name}_mask_${place}`, 'masked', [x, masks[place]]) : x,
  );
  const extras = leaves([initial_state, attention_mask]).filter((input) => input != null);
  if (!extras.every(isWire)) throw new Error('Its initial_state or attention_mask is not a tensor of the model.');
  const options: Json = use_causal_mask ? { causal: true } : {};
  if (isWire(attention_mask)) {
    const isByKey = attention_mask.shape.length === 3 && attention_mask.shape[1] === 1;
    if (isByKey) extras[0] = applyOperation(`${name}_key_mask`, 'squeeze', [attention_mask], { axis: 1 });
    else options.pairMask = true;
  }
  // In Keras 3, the mode of the model overrides the one that a layer was wired with.
  return {
    inputs: [...inputs, ...extras],
    options,
    kwargs: typeof training === 'boolean' && !isKeras3 ? { training } : {},
  };
}

export function applyLayer(layer: tf.layers.Layer, { inputs, kwargs }: Wiring): Wire[] {
  return [layer.apply(inputs.length === 1 ? inputs[0]! : inputs, kwargs)].flat() as Wire[];
}

/** In Keras 3, a recurrent layer that is given an initial state does not see its input's mask, but passes it on. */
export function applyPastMask(layer: tf.layers.Layer, wiring: Wiring, name: string): Wire[] {
  const [x] = wiring.inputs;
  const inputs = wiring.inputs.with(0, applyOperation(`${name}_unmasked`, 'identity', [x]));
  return applyLayer(layer, { ...wiring, inputs }).map((y, place) =>
    y.shape.length < x!.shape.length ? y : applyOperation(`${name}_masked_${place}`, 'maskedLike', [y, x]),
  );
}
