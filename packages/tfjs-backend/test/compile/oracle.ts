import * as tfjs from '@tensorflow/tfjs';
import { allocate, type Elements, type Type, type Value } from '@x/graph';
import type { Oracle } from '@x/graph/suite';
import { installPatches } from '@x/tfjs-patches';
import { eagerBuilder } from '@x/tfjs-patches/internal';

const tf = installPatches();
await tfjs.setBackend('cpu');
// Or it prints a banner about the native addon.
Object.assign(tfjs.backend(), { firstUse: false });

function tensorOf({ shape, dtype }: Type, elements: Elements): tfjs.Tensor {
  if (dtype !== 'complex64') return tf.tensor(elements, [...shape], dtype);
  const part = (which: number) =>
    tf.tensor(
      elements.filter((_, at) => at % 2 === which),
      [...shape],
    );
  return tf.complex(part(0), part(1));
}

/** A graph's outputs as the JavaScript backend computes them. */
export const oracle: Oracle = (graph, inputs) => {
  let results: Elements[] = [];
  tf.tidy(() => {
    const values = eagerBuilder.replay(
      graph,
      graph.inputs.map((type, i) => tensorOf(type, inputs[i]!) as Value),
    );
    results = graph.outputs.map((output) => {
      const all = allocate(values[output]!);
      all.set((values[output] as tfjs.Tensor).dataSync());
      return all;
    });
  });
  return results;
};
