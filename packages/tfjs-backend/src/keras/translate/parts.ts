import * as tf from '@tensorflow/tfjs';
import { subLayers } from '@x/tfjs-patches/internal';
import { MultiHeadAttention } from '../../layers/multi-head-attention.ts';
import type { Part, Slot } from '../keras-file.ts';
import { GroupedQueryAttention } from '../layers/grouped-query-attention.ts';
import { snakeCase } from './entry.ts';

type Layer = tf.layers.Layer;

/** A model's layers in Keras's order, each with its Keras class name. */
export type Members = [className: string, layer: Layer | undefined][];

const PROJECTIONS = { query: 'query_dense', key: 'key_dense', value: 'value_dense', attention_output: 'output_dense' };

const slotOf = (variable: tf.LayerVariable): Slot => ({ name: variable.originalName.split('/').at(-1)!, variable });

/** Gives the paths of a list's layers in a `.keras` file, which names them by class: `dense`, `dense_1` and so on. */
function listed(list: string, members: Members): [path: string, layer: Layer][] {
  const counts = new Map<string, number>();
  return members.flatMap(([className, layer]) => {
    const count = counts.get(className) ?? 0;
    counts.set(className, count + 1);
    return layer ? [[`${list}/${snakeCase(className)}${count > 0 ? `_${count}` : ''}`, layer]] : [];
  });
}

/** Lists a layer's sublayers, with paths made from the Python names of the fields that hold them. */
function held(layer: Layer): [path: string, layer: Layer][] {
  const byField = new Map<string, Layer[]>();
  for (const [path, inner] of subLayers(layer)) {
    const field = path.replace(/\..*/, '.');
    byField.set(field, [...(byField.get(field) ?? []), inner]);
  }
  return [...byField].flatMap(([field, layers]) =>
    field.endsWith('.') ? listed(snakeCase(field), membersOf(layers)) : [[snakeCase(field), layers[0]!]],
  );
}

const membersOf = (layers: Layer[]): Members => layers.map((layer) => [layer.getClassName(), layer]);

/** Builds the tree of a model's weights. `models` gives Keras's order of layers for each model from the file. */
export function partOf(root: Layer, models: ReadonlyMap<Layer, Members>): Part {
  const known = new Map<Layer, Pick<Part, 'slots' | 'parts'>>();
  function contents(layer: Layer): Pick<Part, 'slots' | 'parts'> {
    if (layer instanceof MultiHeadAttention || layer instanceof GroupedQueryAttention) {
      const parts = Object.entries(PROJECTIONS).map(([name, path]) => {
        const slots = layer.weights.filter(({ originalName }) => originalName.split('/').at(-2) === name).map(slotOf);
        return { name, path, slots, parts: [] };
      });
      if (parts[0]!.slots.length > 0) return { slots: [], parts };
    }
    const inner =
      layer instanceof tf.LayersModel ? listed('layers', models.get(layer) ?? membersOf(layer.layers)) : held(layer);
    const theirs = new Set(inner.flatMap(([, member]) => member.weights));
    const own = layer instanceof tf.LayersModel ? [] : layer.weights.filter((weight) => !theirs.has(weight));
    return { slots: own.map(slotOf), parts: inner.map(([path, member]) => part(member, path)) };
  }
  function part(layer: Layer, path: string): Part {
    if (!known.has(layer)) known.set(layer, contents(layer));
    return { name: layer.name, path, ...known.get(layer)! };
  }
  return part(root, '');
}
