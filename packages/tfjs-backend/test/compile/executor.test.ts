import * as tfjs from '@tensorflow/tfjs';
import { TensorFlowExecutor } from '@x/executor-tensorflow';
import { allocate } from '@x/graph';
import { executorTests } from '@x/graph/suite';
import { eagerBuilder, installPatches } from '@x/tfjs-patches';
import { test } from 'vitest';

const tf = installPatches();
await tfjs.setBackend('cpu');
const executor = new TensorFlowExecutor();
function oracle(graph, inputs) {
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
test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
