import * as tf from '@tensorflow/tfjs';
import { entryOf, isObject, show, type Json } from '../json.ts';
import type { Part } from '../keras-file.ts';
import { MAX_LAYERS } from '../limits.ts';
import { operationNamed } from '../operations/names.ts';
import type { Wiring } from './arguments.ts';
import { innerDescriptions, makerOf } from './classes.ts';
import { camelCase, entryFrom, unwrap, type Entry } from './entry.ts';
import { nameOfOperation } from './operation.ts';
import { partOf, type Members } from './parts.ts';
import { wireFunctional, wireSequential, type Translation } from './wire-model.ts';

type Layer = tf.layers.Layer;
export type SuppliedLayers = Readonly<Record<string, (config: Json) => Layer>>;

const isModel = ({ className, config }: Entry): boolean => className === 'Sequential' || 'output_layers' in config;

/** Converts a configuration to camel case, as TensorFlow.js does before it calls a registered class's `fromConfig`. */
function inTfjsStyle(value: unknown, key = ''): unknown {
  if (typeof value === 'string') return key === 'name' ? value : camelCase(value);
  if (Array.isArray(value)) return value.map((item) => inTfjsStyle(item));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [camelCase(name), inTfjsStyle(item, name)]));
}

function registeredClass({ source }: Entry): ((config: Json) => Layer) | undefined {
  const [Class, fromConfig] = entryOf(tf.serialization.SerializationMap.getMap().classNameMap, source.class_name) ?? [];
  if (!(Class?.prototype instanceof tf.layers.Layer)) return undefined;
  return (config) => fromConfig!(Class!, inTfjsStyle(config) as tf.serialization.ConfigDict) as Layer;
}

class Translator implements Translation {
  readonly isKeras3: boolean;
  hasMasks = false;
  isStateful = false;
  readonly models = new Map<Layer, Members>();
  readonly #supplied: SuppliedLayers;
  readonly #shared = new Map<unknown, Layer>();

  constructor(isKeras3: boolean, supplied: SuppliedLayers) {
    this.isKeras3 = isKeras3;
    this.#supplied = supplied;
  }

  isSupplied(entry: Entry): boolean {
    return this.#supplierOf(entry) !== undefined;
  }

  /** Refuses, before anything is built, a model that is too large or has parts that cannot be made. */
  check(root: Entry): void {
    const missing = new Set<string>();
    const unused = new Set(Object.keys(this.#supplied));
    const entries = [root];
    for (const entry of entries) {
      const { className, name, config } = entry;
      const operation = nameOfOperation(entry);
      [name, className].forEach((key) => unused.delete(key));
      this.hasMasks ||= config.mask_zero === true || className === 'Masking';
      this.isStateful ||= config.stateful === true;
      if (this.isSupplied(entry)) continue;
      if (operation && !operationNamed(operation)) missing.add(`the operation ${show(operation)} (${show(name)})`);
      else if (isModel(entry) || makerOf(className))
        for (const inner of innerDescriptions(config)) entries.push(entryFrom(inner));
      else if (!operation && !registeredClass(entry))
        missing.add(className === 'Lambda' ? `the Lambda ${show(name)}` : `the class ${show(className)}`);
      if (entries.length > MAX_LAYERS) throw new Error(`It has more than ${MAX_LAYERS} layers.`);
    }
    if (missing.size > 0) {
      const list = [...missing].slice(0, 20).join(', ') + (missing.size > 20 ? `, and ${missing.size - 20} more` : '');
      throw new Error(
        `There is no layer here for ${list}. Python code in a file is never run. ` +
          "Supply each by the layer's name or its class: loadModel(path, { layers: { NAME: (config) => layer } }).",
      );
    }
    if (unused.size > 0)
      throw new Error(`The option layers names ${show([...unused])}, but the model has no such layer or class.`);
  }

  layer(entry: Entry, wiring: Wiring): Layer {
    const id = entry.source.shared_object_id;
    const layer = this.#shared.get(id) ?? this.#make(entry, wiring);
    if (id != null) this.#shared.set(id, layer);
    if (entry.config.trainable === false) layer.trainable = false;
    return layer;
  }

  #supplierOf({ name, className }: Entry): SuppliedLayers[string] | undefined {
    return entryOf(this.#supplied, name) ?? entryOf(this.#supplied, className);
  }

  #make(entry: Entry, wiring: Wiring): Layer {
    const { className, config, name } = entry;
    const supplier = this.#supplierOf(entry);
    if (supplier) {
      const layer: unknown = supplier(structuredClone(config));
      if (layer instanceof tf.layers.Layer) return Object.assign(layer, { name });
      throw new TypeError('The function in the option layers must give a tf.layers.Layer.');
    }
    if (isModel(entry)) {
      const [model, members] =
        className === 'Sequential' ? wireSequential(entry, this, wiring.inputs[0]) : wireFunctional(entry, this);
      this.models.set(model, members);
      return model;
    }
    if (wiring.options.causal && !className.endsWith('Attention'))
      throw new Error('It is called with use_causal_mask, which is not supported.');
    // The layer inside a TimeDistributed sees one time step, so its inputs have no time axis.
    const step = (): Wiring => ({
      ...wiring,
      inputs: wiring.inputs.map(({ shape }) => tf.input({ batchShape: shape.toSpliced(1, 1) })),
    });
    const inner = (description: unknown): Layer =>
      this.layer(entryFrom(description), className === 'TimeDistributed' ? step() : wiring);
    const source = { className, config, inner, isKeras3: this.isKeras3, inputs: wiring.inputs, wiring: wiring.options };
    return makerOf(className)?.(source) ?? registeredClass(entry)!(config);
  }
}

/** Builds the model that a Keras configuration describes. Its weights are yet to be filled in. */
export function translate(config: unknown, version: string, supplied: SuppliedLayers): [tf.LayersModel, Part] {
  const root = entryFrom(unwrap(config));
  if (/^[01]\./.test(version)) throw new Error(`It is from Keras ${show(version)}. Keras 2 and 3 are supported.`);
  if (!isModel(root)) {
    throw new Error(
      `Its model is of the class ${show(root.className)}, whose wiring is Python code. Save a Functional or a Sequential model.`,
    );
  }
  const translator = new Translator(parseInt(version) >= 3, supplied);
  translator.check(root);
  const model = translator.layer(root, { inputs: [], options: {}, kwargs: {} }) as tf.LayersModel;
  return [model, partOf(model, translator.models)];
}
