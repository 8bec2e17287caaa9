import * as tfjs from '@tensorflow/tfjs';
import { allocate } from '@x/graph';
import { eagerBuilder, installPatches } from '@x/tfjs-patches';

const tf = installPatches();
await tfjs.setBackend('cpu');

/** A graph's outputs as the JavaScript backend computes them. */
export function oracle(graph, inputs) {
  let results;
  tf.tidy(() => {
    const tensors = graph.inputs.map(({ shape, dtype }, i) =>
      dtype === 'complex64'
        ? tf.complex(
            ...[0, 1].map((part) =>
              tf.tensor(
                inputs[i].filter((_, at) => at % 2 === part),
                shape,
              ),
            ),
          )
        : tf.tensor(inputs[i], shape, dtype),
    );
    const values = eagerBuilder.replay(graph, tensors);
    results = graph.outputs.map((output) => {
      const all = allocate(values[output]);
      all.set(values[output].dataSync());
      return all;
    });
  });
  return results;
}
