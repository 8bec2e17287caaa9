import * as tf from '@tensorflow/tfjs';
import { isModel } from '../layers/layer-tree.ts';
import type { Entry } from '../models/shared-layers.ts';

/** The layers whose calls stock tfjs swaps when it loads the model: it makes each as soon as it has the inputs. */
export function miswiredLayers(model: tf.LayersModel): string[] {
  if (model instanceof tf.Sequential || model.layers.every((layer) => layer.inboundNodes.length < 2)) return [];
  const entries = model.getConfig().layers as unknown as Required<Entry>[];
  const hasOwnNode = (index: number): boolean =>
    isModel(model.layers[index]!) || entries[index]!.className === 'InputLayer';
  const made = new Map(entries.map(({ name }, index) => [name, Number(hasOwnNode(index))]));
  const waiting = entries.map(({ name, inboundNodes }) => ({ name, nodes: [...inboundNodes] }));
  const isReady = (node: Required<Entry>['inboundNodes'][number]): boolean =>
    node.every(([from, call]) => call < made.get(from)!);
  for (let isMoving = true; isMoving;) {
    isMoving = false;
    for (const { name, nodes } of waiting) {
      for (; nodes[0] && isReady(nodes[0]); nodes.shift(), isMoving = true) made.set(name, made.get(name)! + 1);
      if (nodes.some(isReady)) return [name];
    }
  }
  return [];
}
