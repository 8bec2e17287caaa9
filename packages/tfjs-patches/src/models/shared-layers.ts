import * as tf from '@tensorflow/tfjs';
import { wrap } from '../base/patch.ts';
import { containerPrototype, isModel } from '../layers/layer-tree.ts';

type Layer = tf.layers.Layer;

/** A layer in a model's configuration. `sharedId` is ours: entries with the same one are one layer. */
export interface Entry {
  className: string;
  config: { layers?: Entry[]; layer?: Entry; batchInputShape?: tf.Shape; dtype?: string };
  sharedId?: number;
  name?: string;
  inboundNodes?: [layer: string, node: number, output: number, kwargs?: Record<string, unknown> | null][][];
}

/** The layers that have an entry of their own in this one's configuration. */
function listedLayers(layer: Layer): Layer[] {
  if (isModel(layer)) return layer.layers;
  return layer.getClassName() === 'TimeDistributed' ? [(layer as Layer & { layer: Layer }).layer] : [];
}

/** The layers that a model's configuration lists more than once. */
export function sharedLayers(model: Layer): Layer[] {
  const [seen, shared] = [new Set<Layer>(), new Set<Layer>()];
  function visit(layer: Layer): void {
    if (seen.has(layer)) return void shared.add(layer);
    seen.add(layer);
    listedLayers(layer).forEach(visit);
  }
  visit(model);
  return [...shared];
}

function tag(layer: Layer, config: Entry['config'], shared: Layer[]): void {
  listedLayers(layer).forEach((inner, index) => {
    const entry = (config.layers?.[index] ?? config.layer)!;
    if (shared.includes(inner)) entry.sharedId = shared.indexOf(inner);
    else delete entry.sharedId;
    for (const [, , , kwargs] of entry.inboundNodes?.flat() ?? []) {
      const [name] = Object.entries(kwargs ?? {}).find(([, value]) => [value].flat()[0] instanceof tf.Tensor) ?? [];
      if (name) throw new Error(`Layer ${inner.name} was wired with a tensor as "${name}", which a file cannot hold.`);
    }
    tag(inner, entry.config, shared);
  });
}

/** Marks the entries that stand for one layer, so that it loads as one. */
export function markSharedLayers(): void {
  for (const prototype of [containerPrototype, tf.Sequential.prototype as tf.LayersModel]) {
    wrap(
      prototype,
      'getConfig',
      (stock) =>
        function () {
          const config = stock.call(this);
          tag(this, config, sharedLayers(this));
          // A first layer that was wired in elsewhere has taken its input from there.
          const first = (config as Entry['config']).layers![0];
          if (this instanceof tf.Sequential && first && !isModel(this.layers[0]!) && !first.config.batchInputShape)
            Object.assign(first.config, { batchInputShape: this.inputs[0]!.shape, dtype: this.inputs[0]!.dtype });
          return config;
        },
    );
  }
}
