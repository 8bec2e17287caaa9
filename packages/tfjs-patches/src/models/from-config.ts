import * as tf from '@tensorflow/tfjs';
import { wrapFromConfig } from '../base/patch.ts';
import { isModel } from '../layers/layer-tree.ts';
import type { Entry } from './shared-layers.ts';

type Layer = tf.layers.Layer;
type Wire = tf.SymbolicTensor;
type Place = [layer: string, node: number, output: number, ...unknown[]];
type Registry = Record<string, [unknown, (...args: unknown[]) => Layer] | undefined>;

interface ModelConfig {
  name?: string;
  layers: Entry[];
  inputLayers: Place[];
  outputLayers: Place[];
}

/** The shared layers of the model that is being made, nested ones included. */
let made: Map<number, Layer> | undefined;

function sharing(make: () => Layer): Layer {
  const outer = made;
  made ??= new Map();
  try {
    return make();
  } finally {
    made = outer;
  }
}

function layerOf({ className, config, sharedId }: Entry, customObjects: Registry = {}, isFast = false): Layer {
  if (made?.has(sharedId!)) return made.get(sharedId!)!;
  const registries = [customObjects, tf.serialization.SerializationMap.getMap().classNameMap as unknown as Registry];
  const [Class, fromConfig] = registries.find((classes) => Object.hasOwn(classes, className))?.[className] ?? [];
  if (!fromConfig) {
    throw new Error(`Unknown layer: ${className}. Register its class with tf.serialization.registerClass, then load.`);
  }
  const layer = fromConfig(Class, { ...config, customObjects }, customObjects, isFast);
  if (isFast) layer.setFastWeightInitDuringBuild(true);
  if (sharedId !== undefined) made?.set(sharedId, layer);
  return layer;
}

/** A layer's calls are counted within this model, and each waits for those before it. */
function wired({ name, layers: entries, inputLayers, outputLayers }: ModelConfig, layers: Layer[]): Layer {
  const calls = new Map<string, Wire[][]>();
  const waiting = entries.map((entry, index) => {
    const layer = layers[index]!;
    const hasOwnNode = isModel(layer) || layer.getClassName() === 'InputLayer';
    calls.set(entry.name!, hasOwnNode ? [layer.inboundNodes[0]!.outputTensors] : []);
    return { layer, name: entry.name!, nodes: (entry.inboundNodes ?? []).filter((node) => node.length !== 0) };
  });
  const find = ([layer, node, output]: Place): Wire | undefined => calls.get(layer)?.[node]?.[output];
  for (let rest = waiting; (rest = rest.filter(({ nodes }) => nodes.length > 0)).length > 0;) {
    let isStuck = true;
    for (const { layer, name, nodes } of rest) {
      if (!nodes.every(Array.isArray))
        throw new Error(`Corrupted configuration: the inputs of layer ${name} are no list.`);
      while (nodes[0]?.every(find)) {
        const node = nodes.shift()!;
        const inputs = node.map(find) as Wire[];
        const outputs = layer.apply(inputs.length === 1 ? inputs[0]! : inputs, node.at(-1)![3] ?? {});
        calls.get(name)!.push([outputs].flat() as Wire[]);
        isStuck = false;
      }
    }
    if (isStuck) throw new Error(`Corrupted configuration: layer ${rest[0]!.name} has an input that no layer gives.`);
  }
  const end = (place: Place): Wire => {
    if (!find(place))
      throw new Error(`Corrupted configuration: the model's end ${JSON.stringify(place)} is no layer's.`);
    return find(place)!;
  };
  return tf.model({ name, inputs: inputLayers.map(end), outputs: outputLayers.map(end) });
}

function stacked({ name, layers: entries }: ModelConfig, layers: Layer[]): Layer {
  const model = tf.sequential({ name });
  // A shared layer may be wired in already, and the model would take its input from there.
  const needsInput = entries[0]?.sharedId !== undefined && !isModel(layers[0]!) && layers[0]!.inboundNodes.length > 0;
  if (needsInput) {
    const { batchInputShape, dtype } = entries[0]!.config;
    model.add(tf.layers.inputLayer({ name: `${layers[0]!.name}_input`, batchInputShape, dtype: dtype as tf.DataType }));
  }
  for (const layer of layers) model.add(layer);
  if (needsInput) model.layers.shift();
  return model;
}

/** Makes models from their configurations, with their shared layers shared. */
export function replaceModelLoading(): void {
  const { classNameMap } = tf.serialization.SerializationMap.getMap();
  for (const [className, join] of Object.entries({ Model: wired, Functional: wired, Sequential: stacked })) {
    if (!classNameMap[className]) continue;
    wrapFromConfig<Layer>(className, (given, _, customObjects: Registry, isFast: boolean) => {
      const config = (Array.isArray(given) ? { layers: given } : given) as unknown as ModelConfig;
      if (!Array.isArray(config.layers)) throw new Error("Corrupted configuration: the model's layers are no list.");
      return sharing(() =>
        join(
          config,
          config.layers.map((entry) => layerOf(entry, customObjects, isFast)),
        ),
      );
    });
  }
  wrapFromConfig<Layer>('TimeDistributed', (config, _, customObjects: Registry, isFast: boolean) => {
    const Class = classNameMap.TimeDistributed![0] as unknown as new (options: object) => Layer;
    return new Class({ ...config, layer: layerOf(config.layer as Entry, customObjects, isFast) });
  });
  // Stock drops the stack's name and whether it is frozen.
  wrapFromConfig<Layer>('StackedRNNCells', (config, make) =>
    Object.assign(make(config), config.name ? { name: config.name, trainable_: config.trainable ?? true } : {}),
  );
}
