import * as tf from '@tensorflow/tfjs';
import { isModel, leaves, subLayers } from '../layers/layer-tree.ts';
import { MERGES, NEUTRAL } from '../masks/merges.ts';
import { ALSO_PASS_MASKS, makesMasks } from '../masks/travel.ts';
import { breaksConstraint } from '../models/constraints.ts';
import { callsBetween, type Call } from '../models/wiring.ts';
import { sharedLayers } from '../models/shared-layers.ts';
import { savedNames } from '../models/weight-names.ts';
import { layerDifferences } from './layer-differences.ts';
import { miswiredLayers } from './miswired-layers.ts';

type Layer = tf.layers.Layer;
type Settings = Layer & Partial<Record<string, unknown>>;

/** A mask, told by the call that made it: as it travels here, and as stock tfjs has it for the same tensor. */
interface Masks {
  ours?: object | undefined;
  stock?: object | undefined;
}

const isRecurrent = (layer: Layer): boolean => layer instanceof tf.RNN || layer.getClassName() === 'Bidirectional';

/** Follows a model's calls as stock tfjs makes them: it hands the last mask and state that it met to all later layers. */
class Walk {
  readonly found = new Map<Layer, Set<string>>();
  #lastMask: object | undefined;
  #hasStaleState = false;

  note(layer: Layer, what: string): void {
    this.found.set(layer, (this.found.get(layer) ?? new Set()).add(what));
  }

  model(model: tf.LayersModel, given: Masks[], isNested: boolean): Masks[] {
    const masks = new Map(model.inputs.map((wire, i): [unknown, Masks] => [wire, { ours: given[i]?.ours }]));
    for (const name of miswiredLayers(model)) this.note(model.getLayer(name), 'the order of its calls');
    for (const call of callsBetween(model.inputs, model.outputs)) {
      const inputs = call.inputs.map((wire) => masks.get(wire) ?? {});
      if (inputs.some(({ stock }) => stock)) this.#lastMask = inputs[0]!.stock;
      if (call.kwargs.training) this.note(call.layer, 'being wired with training: true');
      const outputs = isModel(call.layer) ? this.#nested(call.layer, inputs) : this.#layer(call, inputs, isNested);
      call.outputs.forEach((wire, i) => masks.set(wire, outputs[i] ?? {}));
    }
    return model.outputs.map((wire) => masks.get(wire) ?? {});
  }

  #nested(model: tf.LayersModel, inputs: Masks[]): Masks[] {
    const before = this.#lastMask;
    const outputs = this.model(model, inputs, true);
    // Stock frees the masks of a nested model, and hands them on all the same.
    if (this.#lastMask && this.#lastMask !== before) this.#lastMask = {};
    return outputs.map(({ ours }) => ({ ours }));
  }

  #parts(layer: Layer, shape: tf.Shape): void {
    for (const what of layerDifferences(layer, shape)) this.note(layer, what);
    const isStepwise = layer.getClassName() === 'TimeDistributed';
    for (const [field, inner] of isRecurrent(layer) || isStepwise || layer instanceof tf.layers.RNNCell
      ? subLayers(layer)
      : []) {
      const walk = new Walk();
      if (isModel(inner)) walk.model(inner, [], true);
      else if (field !== 'backwardLayer') walk.#parts(inner, shape.toSpliced(1, Number(isStepwise)));
      for (const reasons of walk.found.values()) for (const what of reasons) this.note(layer, what);
    }
  }

  #layer(call: Call, inputs: Masks[], isNested: boolean): Masks[] {
    const layer = call.layer as Settings;
    const className = layer.getClassName();
    const { ours, stock } = inputs[0]!;
    const hasState = inputs.length > 1;
    this.#parts(layer, call.inputs[0]!.shape);
    const differs = (condition: unknown, what = 'masks'): unknown => condition && this.note(layer, what);

    if (isRecurrent(layer)) {
      const zeroes = layer.zeroOutputForMask || (className === 'Bidirectional' && layer.returnSequences);
      differs(ours !== this.#lastMask || (ours && (zeroes || hasState || layer.stateful || call.inputs[0]!.rank > 3)));
      differs(this.#hasStaleState, 'the initial state of an earlier layer');
      differs(layer.stateful && call.outputs.length > 1, 'returning the states that it keeps');
      this.#hasStaleState ||= hasState && (isNested || Boolean(this.#lastMask));
      return layer.returnSequences ? (layer.mergeMode === null ? [inputs[0]!, inputs[0]!] : [inputs[0]!]) : [];
    }
    if (MERGES.includes(className)) {
      const present = inputs.filter((input) => input.ours);
      if (present.length === 0) return [];
      const isAny = layer.mergeMasks === 'any';
      const isOnLastAxis = [-1, call.outputs[0]!.rank - 1].includes(layer.axis as number);
      const isJoined = className === 'Concatenate' && (isOnLastAxis || present.length === inputs.length);
      const isOne = present.every((input) => input.ours === present[0]!.ours);
      differs(
        (isAny && className in NEUTRAL) ||
          (className === 'Concatenate' ? !isJoined : inputs.length > 2 && present.length < inputs.length),
      );
      const mask =
        isAny && present.length < inputs.length ? undefined : isOne && isOnLastAxis ? present[0]!.ours : call;
      const isRight =
        isJoined && (isOne || !isAny || !isOnLastAxis) && inputs.every((input) => input.ours === input.stock);
      return [{ ours: mask, stock: isRight ? mask : inputs.some((input) => input.stock) ? {} : undefined }];
    }
    if (className === 'Masking' || layer.maskZero) return [{ ours: call, stock: call }];
    differs(className === 'Softmax' && (ours || this.#lastMask));
    differs(ours && (className === 'GlobalAveragePooling1D' || layer.useMask));
    differs(className === 'TimeDistributed' && (ours || this.#lastMask) && holdsMaskUser(layer));
    if (!makesMasks(layer) || className === 'Dot' || className === 'Embedding') return [];
    return [{ ours, stock: ALSO_PASS_MASKS.includes(className) ? undefined : stock }];
  }
}

const holdsMaskUser = (layer: Layer): boolean =>
  isRecurrent(layer) ||
  /^(Softmax|Global.*1D)$/.test(layer.getClassName()) ||
  subLayers(layer).some(([, inner]) => holdsMaskUser(inner));

/**
 * The layers for which stock TensorFlow.js would refuse the saved model, or predict otherwise from it, each with what
 * it does not support there.
 */
export function stockDifferences(model: tf.LayersModel): Map<string, string[]> {
  const walk = new Walk();
  walk.model(model, [], false);
  for (const layer of sharedLayers(model)) if (layer.weights.length > 0) walk.note(layer, 'being listed twice');
  const renamed = new Set(
    [...savedNames(model)].flatMap(([weight, name]) => (name === weight.originalName ? [] : [weight])),
  );
  for (const layer of leaves(model)) {
    if (layer.weights.some((weight) => renamed.has(weight))) walk.note(layer, 'a name that is used twice');
    if (layer.weights.some(breaksConstraint)) walk.note(layer, 'weights that are outside of their constraint');
  }
  return new Map([...walk.found].map(([layer, reasons]) => [layer.name, [...reasons]]));
}
