import type * as tf from '@tensorflow/tfjs';
import type { Json } from '../json.ts';
import { leaves, type Call, type Wire } from './entry.ts';
import { applyOperation, isWire } from './operation.ts';

/** The arguments of a Keras layer's call, translated for the TensorFlow.js layer that replaces it. */
export interface Wiring {
  inputs: Wire[];
  /** Keyword arguments of the Keras call that become constructor options, such as `causal`. */
  options: Json;
  kwargs: { training?: boolean };
}

const FIRST_ARGUMENTS = ['inputs', 'sequences', 'x', 'query', 'value', 'key'];

/** Translates a call's arguments. `name` must be unique to the call, as it names the layers added to attach masks. */
export function wiringOf({ args, kwargs }: Call, name: string, isKeras3: boolean): Wiring {
  const { training, mask, query_mask, value_mask, key_mask, attention_mask, use_causal_mask, initial_state, ...rest } =
    kwargs;
  const given = leaves([args, FIRST_ARGUMENTS.map((key) => rest[key])]).filter((input) => input != null);
  if (given.length === 0 || !given.every(isWire)) throw new Error('It is called with something other than tensors.');
  const odd = Object.keys(rest).find(
    (key) => !FIRST_ARGUMENTS.includes(key) && rest[key] != null && rest[key] !== false,
  );
  if (odd) throw new Error(`It is called with the argument ${odd}, which is not supported.`);

  // Keras 3 passes masks as keyword arguments. TensorFlow.js keeps a mask on its tensor, so each is attached there.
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
  // Keras 3 overrides a call's own `training` argument with the model's, so the argument is kept only for Keras 2.
  return {
    inputs: [...inputs, ...extras],
    options,
    kwargs: typeof training === 'boolean' && !isKeras3 ? { training } : {},
  };
}

export function applyLayer(layer: tf.layers.Layer, { inputs, kwargs }: Wiring): Wire[] {
  return [layer.apply(inputs.length === 1 ? inputs[0]! : inputs, kwargs)].flat() as Wire[];
}

/**
 * Applies a layer without its input's mask, and puts the mask on the output sequences. Keras 3 does this for a
 * recurrent layer that is given an initial state.
 */
export function applyPastMask(layer: tf.layers.Layer, wiring: Wiring, name: string): Wire[] {
  const [x] = wiring.inputs;
  const inputs = wiring.inputs.with(0, applyOperation(`${name}_unmasked`, 'identity', [x]));
  return applyLayer(layer, { ...wiring, inputs }).map((y, place) =>
    y.shape.length < x!.shape.length ? y : applyOperation(`${name}_masked_${place}`, 'maskedLike', [y, x]),
  );
}
