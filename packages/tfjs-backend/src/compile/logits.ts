// A loss is computed from logits, because they cannot be recovered from a probability that has rounded to 0 or 1. So
// while a step runs, this file keeps the input of each softmax and sigmoid.
import * as tf from '@tensorflow/tfjs';
import { engine, GRAPH_OP, retain, watchingKernels, type KernelListener } from '@x/tfjs-patches/internal';
import { isMix, noteWeights } from './mixing.ts';
import { recording } from './recording/recording.ts';

export type Activation = 'softmax' | 'sigmoid';

/**
 * The activation that made some probabilities, and its input. `logits` is undefined if later ops made it unrecoverable.
 */
export interface Origin<Logits = tf.Tensor> {
  activation: Activation;
  logits: Logits | undefined;
  /** Which indices of the last axis hold probabilities, if those were concatenated with other values. */
  columns?: boolean[] | undefined;
}

/** An `Origin` with lazy logits: reshapes and slices of the probabilities are applied to the logits only on demand. */
interface Lineage extends Origin<() => tf.Tensor> {
  held: Held[];
}

/** A tensor that is kept from being freed for as long as any of the probabilities derived from it is alive. */
interface Held {
  tensor: tf.Tensor;
  derived: tf.Tensor[];
}

const ACTIVATIONS: Record<string, Activation | undefined> = {
  [tf.Softmax]: 'softmax',
  [tf.Sigmoid]: 'sigmoid',
  softmax: 'softmax',
  sigmoid: 'sigmoid',
};

/** These kernels only move or pick elements, so repeating them on the logits gives the logits of their output. */
const REARRANGING = new Set<string>([
  ...[tf.Identity, tf.Cast, tf.Reshape, tf.ExpandDims, tf.Transpose, tf.Slice, tf.StridedSlice, tf.GatherV2],
  ...[tf.Concat, tf.Pack, tf.SplitV, tf.Unpack, tf.ClipByValue],
]);

let current: { lineages: WeakMap<tf.Tensor, Lineage>; held: Set<Held> } | undefined;

/** Runs a model and its loss so that `originOf` knows the logits behind probabilities. */
export function keepingLogits<Result>(run: () => Result): Result {
  if (current) return run();
  const { held } = (current = { lineages: new WeakMap(), held: new Set<Held>() });
  try {
    return watchingKernels(follow, run);
  } finally {
    current = undefined;
    for (const { tensor } of held) tensor.dispose();
  }
}

export function originOf(probabilities: tf.Tensor): Origin | undefined {
  const lineage = current?.lineages.get(probabilities);
  return lineage && { activation: lineage.activation, logits: lineage.logits?.(), columns: lineage.columns };
}

/** Gives the logits that a loss should use: the predictions, or the input of the softmax or sigmoid that made them. */
export function logitsOf(name: string, predictions: tf.Tensor, wanted: Activation): tf.Tensor {
  const origin = originOf(predictions);
  if (!origin) return predictions;
  const { activation, logits } = origin;
  if (logits && activation === wanted) return logits;
  if (activation !== wanted) {
    throw new TypeError(
      `The model ends in a ${activation}, but ${name} applies a ${wanted}. ` +
        `Take the ${activation} out of the model, or use a loss that fits it.`,
    );
  }
  const inverse = activation === 'softmax' ? 'p.log()' : 'p.log().sub(p.neg().log1p())';
  throw new TypeError(
    `The model ends in a ${activation}, whose logits ${name} cannot recover along the last axis, as after an average ` +
      `or dropout. Take the ${activation} out of the model, or give the loss ${inverse} in place of p.`,
  );
}

export function noteOrigin(probabilities: tf.Tensor, { activation, logits, columns }: Origin): void {
  if (!current) return;
  const held = logits && hold(logits, probabilities);
  current.lineages.set(probabilities, {
    activation,
    logits: held && (() => held.tensor),
    columns,
    held: held ? [held] : [],
  });
}

function hold(tensor: tf.Tensor, probabilities: tf.Tensor): Held {
  // Unneeded logits are freed early only in eager inference: a recording has no values, and a tape keeps them anyway.
  if (!recording() && !engine().isTapeOn()) {
    for (const held of current!.held)
      if (held.derived.every(({ isDisposed }) => isDisposed) && current!.held.delete(held)) held.tensor.dispose();
  }
  const held = { tensor: retain(tensor), derived: [probabilities] };
  current!.held.add(held);
  return held;
}

const follow: KernelListener = (kernel, inputs, attrs, outputs) => {
  const activation = ACTIVATIONS[kernel === GRAPH_OP ? String(attrs!.op) : kernel];
  if (activation) noteOrigin(outputs[0]!, { activation, logits: Object.values(inputs)[0]! });
  else if (attrs?.activation === 'sigmoid') noteOrigin(outputs[0]!, { activation: 'sigmoid', logits: undefined });
  else if (outputs[0]?.dtype === 'float32') followOp(kernel, inputs, attrs, outputs);
};

const lineageOf = (tensor: tf.Tensor): Lineage | undefined => current!.lineages.get(tensor);
const areProbabilities = (tensor: tf.Tensor): boolean => Boolean(lineageOf(tensor) && !lineageOf(tensor)!.columns);

const followOp: KernelListener = (kernel, inputs, attrs, outputs) => {
  const source = Object.values(inputs).find(lineageOf);
  if (!source) return noteWeights(inputs, outputs);
  const { activation, columns } = lineageOf(source)!;
  const isPure = Object.keys(inputs).every((name) => name === 'indices' || areProbabilities(inputs[name]!));
  if (isPure && REARRANGING.has(kernel)) return followRearranging(kernel, inputs, attrs, outputs);
  if (!columns && isMix(kernel, inputs, areProbabilities) && !joinsColumns(kernel, attrs, source))
    return noteOrigin(outputs[0]!, { activation, logits: undefined });
  columnsAfter(kernel, inputs, attrs, outputs).forEach((kept, index) => {
    const some = kept.every(Boolean) ? undefined : kept;
    if (kept.includes(true)) noteOrigin(outputs[index]!, { activation, logits: undefined, columns: some });
  });
};

const joinsColumns = (kernel: string, attrs: tf.NamedAttrMap | undefined, x: tf.Tensor): boolean =>
  kernel === tf.Concat && [-1, x.rank - 1].includes(attrs!.axis as number);

/** Finds which columns of each output hold probabilities, as when a detector concatenates its classes and boxes. */
function columnsAfter(...[kernel, inputs, attrs, outputs]: Parameters<KernelListener>): boolean[][] {
  const columnsOf = (input: tf.Tensor): boolean[] =>
    lineageOf(input)?.columns ?? Array<boolean>(input.shape.at(-1) ?? 1).fill(areProbabilities(input));
  const x = Object.values(inputs)[0]!;
  if (joinsColumns(kernel, attrs, x)) return [Object.values(inputs).flatMap(columnsOf)];
  if (!REARRANGING.has(kernel) || !lineageOf(x)?.columns) return [];
  if (keepsLastAxis(kernel, attrs, x, outputs[0]!)) return outputs.map(() => columnsOf(x));
  if (kernel !== tf.Slice && kernel !== tf.SplitV) return [];
  const rest = columnsOf(x).slice(kernel === tf.Slice ? ([attrs!.begin].flat()[x.rank - 1] as number) : 0);
  return outputs.map(({ shape }) => rest.splice(0, shape.at(-1)));
}

const followRearranging: KernelListener = (kernel, inputs, attrs, outputs) => {
  const sources = Object.keys(inputs)
    .filter((name) => name !== 'indices')
    .map((name) => [name, lineageOf(inputs[name]!)!] as const);
  const [name, { activation }] = sources[0]!;
  const isRecoverable = sources.every(([, lineage]) => lineage.logits && lineage.activation === activation);
  outputs.forEach((output, index) => {
    const isWhole = activation === 'sigmoid' || keepsLastAxis(kernel, attrs, inputs[name]!, output);
    if (!isRecoverable || !isWhole || kernel === tf.ClipByValue)
      return noteOrigin(output, { activation, logits: undefined });
    const indices = inputs.indices && hold(inputs.indices, output);
    const held = [...new Set(sources.flatMap(([, lineage]) => lineage.held)), ...(indices ? [indices] : [])];
    for (const { derived } of held) derived.push(output);
    const logits = (): tf.Tensor => {
      const given = Object.assign(Array.isArray(inputs) ? [] : {}, indices && { indices: indices.tensor });
      Object.assign(given, Object.fromEntries(sources.map(([input, lineage]) => [input, lineage.logits!()])));
      return [tf.engine().runKernel(kernel, given as tf.NamedTensorMap, attrs)].flat()[index]!;
    };
    current!.lineages.set(output, { activation, logits, held });
  });
};

function keepsLastAxis(kernel: string, attrs: tf.NamedAttrMap | undefined, x: tf.Tensor, output: tf.Tensor): boolean {
  const last = Math.max(x.rank, output.rank) - 1;
  if (kernel === tf.Transpose) return (attrs!.perm as number[]).at(-1) === last;
  if (kernel === tf.GatherV2) return ![-1, x.rank - 1].includes(attrs!.axis as number);
  if (kernel === tf.Pack || kernel === tf.Unpack) return ![-1, last].includes(attrs!.axis as number);
  return output.shape.at(-1) === x.shape.at(-1);
}
