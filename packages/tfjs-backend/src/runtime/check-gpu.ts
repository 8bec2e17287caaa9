// GPUs and drivers vary, so a GPU must reproduce our CPU kernels' results on a small graph before it is used.
import { CpuExecutor } from '@x/executor-cpu';
import { allocate, GraphBuilder, type Elements, type Executor, type Graph, type Type, type Value } from '@x/graph';

/** The allowed error is a share of a result's largest element. `exact` is tight enough to catch rounding to TF32. */
const TOLERANCE = { exact: 3e-5, rounded: 3e-2 };

const floats = (...shape: number[]): Type => ({ dtype: 'float32', shape });
const WEIGHT = floats(64, 64);

/** Builds a small graph with each kind of op that training needs, and names its results for the error message. */
function trialStep(): { graph: Graph; names: string[] } {
  const b = new GraphBuilder();
  const [x, pictures, filter] = [floats(32, 64), floats(2, 8, 8, 16), floats(3, 3, 16, 16)].map((type) =>
    b.input(type),
  ) as [Value, Value, Value];
  const [indices, key] = [32, 2].map((size) => b.input({ dtype: 'int32', shape: [size] })) as [Value, Value];
  const weight = b.state(WEIGHT);
  const sliding = { strides: [1, 1], pad: 'same', depthwise: false };
  const [product, convolved] = [b.matMul(x, weight), b.op('conv', [pictures, filter], sliding)];
  const results = {
    'matrix product': product,
    convolution: convolved,
    "convolution's gradient": b.op('convFilterGrad', [pictures, pictures], { ...sliding, shape: filter.shape }),
    pooling: b.op('pool', [pictures], { kind: 'max', window: [2, 2], strides: [2, 2], pad: 'valid' }),
    softmax: b.op('softmax', [x]),
    embedding: b.op('gather', [weight, indices], { axis: 0, batchDims: 0 }),
    "embedding's gradient": b.op('scatterAdd', [x, indices], { size: 64 }),
    'random draw': b.op('uniform', [key], { shape: [64] }),
  };
  const updated = b.op('sgd', [weight, b.matMul(x, product, true), 0.01]);
  return { graph: b.finish(Object.values(results), [updated]), names: [...Object.keys(results), 'update'] };
}

function sample(type: Type): Elements {
  const wave = (at: number): number => Math.sin(at * at + 1);
  return allocate(type).map((_, at) => (type.dtype === 'int32' ? 63 * Math.abs(wave(at)) : wave(at)));
}

async function resultsOn(executor: Executor<boolean>, graph: Graph): Promise<Elements[]> {
  const program = executor.prepare(graph);
  const weight = executor.store(WEIGHT, sample(WEIGHT));
  try {
    return [...(await program.run(graph.inputs.map(sample), [weight])), await weight.read()];
  } finally {
    program.dispose();
    weight.dispose();
  }
}

/** Throws unless the executor's results match the CPU's. `roundsFactors` loosens the tolerance for TF32 or bfloat16. */
export async function checkGpu(
  executor: Executor<boolean>,
  name: string,
  { roundsFactors = false } = {},
): Promise<void> {
  const { graph, names } = trialStep();
  const kernels = await CpuExecutor.start();
  const expected = await resultsOn(kernels, graph).finally(() => kernels.dispose());
  const actual = await resultsOn(executor, graph);
  expected.forEach((wanted, result) => {
    const limit = TOLERANCE[roundsFactors ? 'rounded' : 'exact'] * Math.max(...wanted.map(Math.abs));
    const at = wanted.findIndex((value, at) => !(Math.abs(actual[result]![at]! - value) <= limit));
    if (at < 0) return;
    throw new Error(
      `The GPU (${name}) is refused, as it computes wrongly: its ${names[result]} gives ${actual[result]![at]} where the CPU ` +
        `gives ${wanted[at]}. Update its driver, or train with device: 'cpu'.`,
    );
  });
}
