import * as tf from '@tensorflow/tfjs';
import { NodeError } from '@x/graph';
import { isStockCode, type Hooks } from '@x/tfjs-patches/internal';
import { recording } from '../recording/recording.ts';
import { skippable } from './region.ts';
import { Guard, type Fields } from './guard.ts';

type Layer = tf.layers.Layer;
type Tensors = tf.Tensor | tf.Tensor[];

/** A guard on the settings of a layer and of all layers inside it. */
interface Settings {
  guard: Guard;
  /** Whether calling the layer runs only tfjs's code and ours, and none of the user's. */
  isStock: boolean;
}

/**
 * The guard ignores these fields of a layer, because a call does not read them: they serve wiring, building and
 * penalties.
 */
const NOT_READ =
  /^(inboundNodes|outboundNodes|inputSpec|stateSpec|batchInputShape|initialWeights|keptStates|_updates|_losses|_addedWeightNames|_(nonT|t)rainableWeights|.*(Initializer|Constraint)|(kernel|bias|recurrent|gamma|beta|alpha|embeddings|depthwise|pointwise)Regularizer)$/;

function settingsOf(onUserCode: () => void): Fields {
  const unread = new Set<unknown>();
  return (object) => {
    if (unread.has(object) || object instanceof tf.Tensor) return undefined;
    if (Array.isArray(object)) return () => object;
    if (object instanceof tf.LayerVariable) return () => [(object as unknown as { val: tf.Variable }).val];
    if (!(object instanceof tf.serialization.Serializable))
      return object.constructor === Object ? () => Object.values(object) : undefined;
    if (!isStockCode(object)) return void onUserCode();

    const fields = object as unknown as Record<string, unknown>;
    if (object instanceof tf.LayersModel) {
      if (fields._callHook) onUserCode();
      return () => [
        object.layers,
        object.built,
        object.outputs[0],
        fields._refCount,
        fields._callHook,
        fields.call,
        fields.apply,
      ];
    }
    for (const [name, value] of Object.entries(fields)) {
      if (NOT_READ.test(name)) unread.add(value);
      else if (typeof value === 'function') onUserCode();
    }
    // `stateSpec` is left out of the guard, because each call with an initial state replaces it.
    return 'stateSpec' in fields
      ? () => [...Object.values(fields).filter((value) => value !== fields.stateSpec || !value), fields.call]
      : () => [...Object.values(fields), fields.call];
  };
}

const known = new WeakMap<Layer, Settings>();

function currentSettings(layer: Layer): Settings {
  if (!known.get(layer)?.guard.holds) {
    let isStock = true;
    const fields = settingsOf(() => (isStock = false));
    const guard = new Guard(layer, fields);
    known.set(layer, { guard, isStock });
  }
  return known.get(layer)!;
}

/**
 * Gives a cache key for a layer or a model: an object that stays the same while its settings do. It gives undefined if
 * the layer has any of the user's code in it, which must never be skipped.
 */
export function stockSettingsOf(layer: Layer): object | undefined {
  const settings = isStockCode(layer) && currentSettings(layer);
  return settings && settings.isStock ? settings.guard : undefined;
}

/** Calls a layer or a model as a skippable region, if it has none of the user's code in it. */
function skipIfStock(
  layer: Layer,
  inputs: Tensors,
  kwargs: object | undefined,
  apply: (inputs: Tensors, kwargs?: object) => Tensors,
): Tensors {
  const settings = stockSettingsOf(layer);
  if (!settings) return apply(inputs, kwargs);
  // In the cache key, a tensor is replaced by its index in this list, as a bigint so that it cannot equal any setting.
  const tensors: tf.Tensor[] = [];
  const take = (value: unknown): unknown =>
    value instanceof tf.Tensor ? BigInt(tensors.push(value) - 1) : Array.isArray(value) ? value.map(take) : value;
  const frame = [inputs, ...Object.values(kwargs ?? {})].map(take);
  const names = Object.keys(kwargs ?? {});
  if (tensors.some(({ dtype }) => dtype === 'string')) return apply(inputs, kwargs);
  return skippable([settings, names, frame], tensors, (own) => {
    const put = (value: unknown): unknown =>
      typeof value === 'bigint' ? own[Number(value)] : Array.isArray(value) ? value.map(put) : value;
    const [given, ...values] = frame.map(put);
    return apply(given as Tensors, Object.fromEntries(names.map((name, index) => [name, values[index]])));
  });
}

/**
 * Wraps every call of a layer, to name the layer in the errors of its ops and to skip it in a recording where possible.
 */
export const applyLayer: Hooks['applyLayer'] = (layer, inputs, kwargs, apply) => {
  const call = recording();
  const outer = call?.origin;
  try {
    if (!call) return apply(inputs, kwargs);
    call.origin = `layer ${layer.name}`;
    return call.isInRegion ? apply(inputs, kwargs) : skipIfStock(layer, inputs, kwargs, apply);
  } catch (error) {
    throw error instanceof NodeError && !error.origin ? new NodeError(error.message, `layer ${layer.name}`) : error;
  } finally {
    if (call) call.origin = outer;
  }
};
