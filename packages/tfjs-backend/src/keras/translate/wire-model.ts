import * as tf from '@tensorflow/tfjs';
import { isObject, show } from '../json.ts';
import { MAX_SIZE } from '../limits.ts';
import { applyLayer, applyPastMask, wiringOf, type Wiring } from './arguments.ts';
import {
  callsOf,
  entryFrom,
  leaves,
  mapValues,
  Reference,
  withReferences,
  type Call,
  type Entry,
  type Wire,
} from './entry.ts';
import { callOperation, isWire, nameOfOperation } from './operation.ts';
import { dtypeName, optionsFrom } from './options.ts';
import type { Members } from './parts.ts';

type Layer = tf.layers.Layer;

/** The shared state that is needed to connect the layers of a model and of the models nested in it. */
export interface Translation {
  readonly isKeras3: boolean;
  /** Whether any layer of the whole model may make a mask. */
  readonly hasMasks: boolean;
  readonly isStateful: boolean;
  /** Makes an entry's layer. `wiring` has the arguments of the layer's first call. */
  layer(entry: Entry, wiring: Wiring): Layer;
  /** Whether the user supplies the entry's layer. */
  isSupplied(entry: Entry): boolean;
}

/** This error's message names a layer already, so enclosing models pass it on unchanged. */
class LayerError extends Error {}

function within<Result>({ name, className }: Entry, run: () => Result): Result {
  try {
    return run();
  } catch (cause) {
    if (cause instanceof LayerError) throw cause;
    throw new LayerError(
      `The layer ${show(name)} (${show(className).slice(1, -1)}) cannot be built. ${(cause as Error).message}`,
      { cause },
    );
  }
}

const MAX_BATCH_SIZE = 2 ** 16;

/** Checks an input's shape. As in Keras, a fixed batch size is dropped unless the model has a stateful layer. */
function inputShapeOf(shape: unknown, { isStateful }: Translation): tf.Shape {
  const isSize = (size: unknown, axis: number): boolean =>
    size === null ||
    (Number.isInteger(size) && (size as number) > 0 && (size as number) <= (axis > 0 ? MAX_SIZE : MAX_BATCH_SIZE));
  if (Array.isArray(shape) && shape.length > 0 && shape.length <= 8 && shape.every(isSize))
    return isStateful ? shape : shape.with(0, null);
  throw new Error(
    `The input's shape is ${show(shape)}. It needs up to 8 sizes of at most ${MAX_SIZE}, and a batch of at most ${MAX_BATCH_SIZE}.`,
  );
}

function inputLayer(entry: Entry, translation: Translation): Layer {
  return within(entry, () => {
    const { batch_shape: shape = entry.config.batch_input_shape, dtype: policy, ...rest } = entry.config;
    const dtype = String(dtypeName(policy) ?? 'float32');
    if (!/float|int|bool/.test(dtype)) throw new Error(`Its dtype is ${show(dtype)}, and must be one of numbers.`);
    optionsFrom(rest, [], false);
    return tf.layers.inputLayer({
      name: entry.name,
      batchInputShape: inputShapeOf(shape, translation),
      dtype: dtype.includes('int') ? 'int32' : 'float32',
    });
  });
}

function entriesOf({ config, name }: Entry): Entry[] {
  if (Array.isArray(config.layers) && config.layers.length > 0) return config.layers.map(entryFrom);
  throw new Error(`The model ${show(name)} has no list of layers.`);
}

/** Builds a Sequential model. `given` is its input if it is nested in another model. */
export function wireSequential(entry: Entry, translation: Translation, given?: Wire): [tf.LayersModel, Members] {
  const model = tf.sequential({ name: entry.name });
  const members = entriesOf(entry).map((member, place): Members[number] => {
    const layer =
      member.className === 'InputLayer'
        ? inputLayer(member, translation)
        : within(member, () => {
            const built = isObject(entry.source.build_config) ? entry.source.build_config.input_shape : undefined;
            const shape = member.config.batch_input_shape ?? entry.config.build_input_shape ?? built ?? given?.shape;
            const input =
              model.outputs[0] ?? (shape ? tf.input({ batchShape: inputShapeOf(shape, translation) }) : undefined);
            const made = translation.layer(member, { inputs: input ? [input] : [], options: {}, kwargs: {} });
            if (place === 0 && !(made instanceof tf.LayersModel))
              Object.assign(made, { batchInputShape: inputShapeOf(shape, translation), dtype: 'float32' });
            return made;
          });
    within(member, () => model.add(layer));
    return [member.className, layer];
  });
  return [model, members];
}

export function wireFunctional(entry: Entry, translation: Translation): [tf.LayersModel, Members] {
  const nodes = new Map(entriesOf(entry).map((member) => [member.name, { member, calls: callsOf(member) }]));
  const ends = [entry.config.input_layers, entry.config.output_layers].map(withReferences);
  const references = leaves([ends, [...nodes.values()].map(({ calls }) => calls)]).filter(
    (item) => item instanceof Reference,
  );
  const countedFromZero = new Set(references.filter(({ place }) => place[1] === 0).map(({ place }) => place[0]));
  const layers = new Map<Entry, { layer: Layer; options: string }>();
  const results = new Map<Call | Entry, Wire[] | undefined>();

  /** Gives the number of a layer's first call in the file: 1 if Keras counted building a nested model as call 0. */
  function firstCall({ className, name }: Entry, { isList }: Reference): number {
    if (translation.isKeras3) return Number(isList && className === 'Functional');
    return Number(['Functional', 'Model', 'Sequential'].includes(className) && !countedFromZero.has(name));
  }

  function resolve(value: unknown): unknown {
    if (!(value instanceof Reference))
      return Array.isArray(value) ? value.map(resolve) : isObject(value) ? mapValues(value, resolve) : value;
    const [name, call, output] = value.place;
    const node = nodes.get(name);
    const wire = node && outputsOf(node.member, node.calls, call - firstCall(node.member, value))?.[output];
    if (wire instanceof tf.SymbolicTensor) return wire;
    throw new Error(`The model uses ${show(value.place)}, which no layer gives, or which depends on itself.`);
  }

  function outputsOf(member: Entry, calls: Call[], index: number): Wire[] | undefined {
    const call = member.className === 'InputLayer' ? member : calls[index];
    if (!call || results.has(call)) return results.get(call!);
    results.set(call, undefined);
    const outputs =
      'args' in call
        ? apply(member, resolve(call) as Call, index)
        : inputLayer(member, translation).inboundNodes[0]!.outputTensors;
    return results.set(call, [outputs].flat()).get(call);
  }

  function apply(member: Entry, call: Call, index: number): Wire | Wire[] {
    const name = index > 0 ? `${member.name}_call_${index}` : member.name;
    return within(member, () => {
      if (nameOfOperation(member) && !translation.isSupplied(member)) return callOperation(member, name, call);
      // A layer that the user supplies in place of an operation is given only the tensor operands, not the constants.
      const given = nameOfOperation(member)
        ? { args: leaves([call.args, call.kwargs]).filter(isWire), kwargs: {} }
        : call;
      const wiring = wiringOf(given, name, translation.isKeras3);
      const options = JSON.stringify(wiring.options);
      if (!layers.has(member)) layers.set(member, { layer: translation.layer(member, wiring), options });
      const { layer, options: first } = layers.get(member)!;
      if (options !== first) throw new Error('It is called with several kinds of masks, which is not supported.');
      const hidesMask = translation.isKeras3 && translation.hasMasks && call.kwargs.initial_state && !call.kwargs.mask;
      return hidesMask ? applyPastMask(layer, wiring, name) : applyLayer(layer, wiring);
    });
  }

  // The calls are applied in the file's order, so most inputs exist already and the recursion stays shallow.
  for (const { member, calls } of nodes.values()) calls.forEach((_, index) => outputsOf(member, calls, index));
  const [inputs, outputs] = ends.map((end) => leaves(resolve(end)) as Wire[]);
  if (![...inputs!, ...outputs!].every((wire) => wire instanceof tf.SymbolicTensor))
    throw new Error(`The model ${show(entry.name)} has no valid inputs and outputs.`);
  const members = [...nodes.values()].filter(({ member }) => !nameOfOperation(member) || !translation.isKeras3);
  return [
    within(entry, () => tf.model({ name: entry.name, inputs: inputs!, outputs: outputs! })),
    members.map(({ member }) => [member.className, layers.get(member)?.layer]),
  ];
}
