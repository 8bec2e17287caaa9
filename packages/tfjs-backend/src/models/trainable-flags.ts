import type * as tf from '@tensorflow/tfjs';
import { subLayers } from '@x/tfjs-patches/internal';
import type { Weights } from './model.ts';
import { layersOf, namedVariables } from './named-variables.ts';

/**
 * Lists the `trainable` flags of a model's variables and layers, by names that are the same in every process. Setting
 * one changes no other. Layers are listed too, since a frozen batch norm runs in inference mode.
 */
export function trainableFlags(weights: Weights): Map<string, { trainable: boolean }> {
  const variables = namedVariables(weights);
  const names = new Map([...variables].map(([name, variable]) => [variable as tf.Tensor, name]));
  const flags = new Map<string, { trainable: boolean }>(variables);

  function visit(layer: tf.layers.Layer, depth: number): void {
    const own = layer.weights.toSorted((a, b) => a.id - b.id);
    if (own.length === 0) return;
    for (const weight of own) flags.set(names.get(weight.read())!, weight);
    const fields = layer as unknown as { trainable_: boolean };
    flags.set(`${names.get(own[0]!.read())}#layer${depth}`, {
      get trainable() {
        return fields.trainable_;
      },
      set trainable(value) {
        fields.trainable_ = value;
      },
    });
    for (const [, inner] of subLayers(layer)) visit(inner, depth + 1);
  }
  for (const layer of layersOf(weights)) visit(layer, 0);
  return flags;
}
