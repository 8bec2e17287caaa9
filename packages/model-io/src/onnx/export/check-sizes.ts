// A few recordings give a graph for all sizes. But code may branch on a size, so the graph is then held against the model
// at many more. Where their ops differ, as they do when an axis of 1 makes one needless, both are run and compared.
import * as tf from '@tensorflow/tfjs';
import { encodeModel } from '@x/executor-onnx/internal';
import { sizeOf } from '@x/graph';
import { compile } from '@x/tfjs-backend';
import { range } from '../core/value.ts';
import { importOnnx } from '../import-onnx.ts';
import type { OnnxModel, OnnxTensors } from '../onnx-model.ts';
import { Misfit } from './generalize.ts';
import { freeNames, shapesAt, summandsOf, type Axes } from './probes.ts';
import type { Attempt, Recorded } from './record.ts';
import type { Signature } from './signature.ts';
import type { Draft } from './write-model.ts';

/** These are always tried. They rise, so that the search ends before tables in JavaScript grow too large. */
const EXTREMES = [1, 2, 3, 16, 128, 512, 2048, 8192, 32_768, 65_536];
/** These are tried while the budget of nodes lasts. */
const OTHERS = [8, 32, 64, 256, 1024, 4096, 16_384, 10, 100, 1000, 10_000, 224, ...range(72).slice(4)];
const NODE_BUDGET = 4000;
const MAX_TABLE = 2 ** 20;
/** The most elements in one value for which a model is run. */
const MAX_RUN = 2 ** 26;

const largest = (sizes: number[]): number => sizes.reduce((most, size) => Math.max(most, size), 0);

/** Whole numbers are 0 and 1, which are valid as tokens and as masks. */
const sampleOf = (shape: number[], dtype: tf.DataType): tf.Tensor =>
  tf.tensor(
    range(sizeOf(shape)).map((place) =>
      dtype === 'float32' ? Math.sin(place * place * 0.37 + 1) : Number(place % 3 !== 1),
    ),
    shape,
    dtype,
  );

function areClose(got: tf.Tensor, wanted: tf.Tensor): boolean {
  if (!tf.util.arraysEqual(got.shape, wanted.shape)) return false;
  const [a, b] = [got.dataSync(), wanted.dataSync()];
  const scale = (b as Float32Array).reduce(
    (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most),
    0,
  );
  return b.every(
    (value: number, place: number) => Object.is(value, a[place]) || Math.abs(value - a[place]!) <= 1e-3 * scale + 1e-6,
  );
}

function runOnce(run: (x: tf.Tensor[]) => tf.Tensor[], x: tf.Tensor[]): tf.Tensor[] {
  const compiled = compile(run, { warn() {} });
  try {
    return compiled(x);
  } finally {
    compiled.dispose();
  }
}

/** `file` is the draft, which takes the weights as further inputs. */
function predictsTheSame(
  signature: Signature,
  file: OnnxModel<never>,
  state: tf.Tensor[],
  shapes: number[][],
): boolean {
  return tf.tidy(() => {
    const x = signature.inputs.map(({ dtype }, place) => sampleOf(shapes[place]!, dtype));
    const wanted = runOnce((given) => signature.run(given).map(([, tensor]) => tensor), x);
    try {
      const got = runOnce((given) => {
        const y = file.forward([...given, ...state] as never, { training: false }) as OnnxTensors;
        return y instanceof tf.Tensor ? [y] : Object.values(y);
      }, x);
      return wanted.every((tensor, place) => areClose(got[place]!, tensor));
    } catch {
      return false;
    }
  });
}

/** A recording that the draft fits, at sizes at which the model is cheap to run. */
function smallRecording(axes: Axes, draft: Draft, attempt: Attempt): Recorded {
  const names = freeNames(axes);
  const small = attempt(
    shapesAt(axes, (name) => (axes.some(([first]) => first === name) ? 3 : 13 + 6 * names.indexOf(name))),
  );
  return small && draft.admit(small)
    ? small
    : draft.recordings.reduce((a, b) => (sizeOf(a.shapes.flat()) <= sizeOf(b.shapes.flat()) ? a : b));
}

/** Records the model with one axis at a time at other sizes, with all alike, and at the example's. */
function* otherRecordings(signature: Signature, axes: Axes, draft: Draft, attempt: Attempt): Generator<Recorded> {
  const names = freeNames(axes);
  const { shapes, graph } = smallRecording(axes, draft, attempt);
  const usual = (name: string): number => shapes.flat()[axes.flat().indexOf(name)]!;
  // At a size that a weight has, such as its last position, an op may be left out by chance, and the model is dear to run.
  const taken = new Set(draft.state.flatMap(({ shape }) => shape.filter((size) => size > 128)));
  const seen = new Set(draft.recordings.map((each) => JSON.stringify(each.shapes)));
  const fresh = (sizes: number[][]): Recorded | undefined =>
    seen.has(JSON.stringify(sizes)) || !seen.add(JSON.stringify(sizes)) ? undefined : attempt(sizes);
  const ceilings = new Map<string, number>();

  function* along(name: string, size: number): Generator<Recorded> {
    if (size > (ceilings.get(name) ?? Infinity)) return;
    const recorded = fresh(shapesAt(axes, (each) => (each === name ? size - Number(taken.has(size)) : usual(each))));
    if (!recorded) return;
    const tables = recorded.graph.nodes.flatMap(({ op, outputs }) =>
      op === 'constant' ? sizeOf(outputs[0]!.shape) : [],
    );
    if (largest(tables) > MAX_TABLE) ceilings.set(name, size);
    yield recorded;
  }

  const examples = signature.inputs.map(({ example }) => example);
  const whole = [1, 5].map((size) => shapesAt(axes, () => size));
  if (!examples.includes(undefined)) whole.push(shapesAt(axes, (name) => examples.flat()[axes.flat().indexOf(name)]!));
  for (const sizes of whole) yield* [fresh(sizes) ?? []].flat();
  // A cache starts empty.
  for (const name of summandsOf(axes)) yield* along(name, 0);
  for (const size of EXTREMES) for (const name of names) yield* along(name, size);
  for (const size of OTHERS.slice(0, NODE_BUDGET / (names.length * (graph.nodes.length + 20))))
    for (const name of names) yield* along(name, size);
}

/** Throws a `Misfit` if the draft differs from the model at a size that the model takes. */
export async function checkSizes(signature: Signature, axes: Axes, draft: Draft, attempt: Attempt): Promise<void> {
  const unlike: Recorded[] = [];
  const misfitAt = ({ shapes }: Recorded): Misfit =>
    new Misfit(
      `it does something else with ${shapes.map((shape) => `[${shape.join(', ')}]`).join(' and ')}, as a branch in JavaScript does`,
    );
  for (const recorded of otherRecordings(signature, axes, draft, attempt))
    if (!draft.admit(recorded)) unlike.push(recorded);
  if (unlike.length === 0) return;

  const file = await importOnnx<never>(encodeModel(draft.withoutWeights()), { isWeight: () => false });
  try {
    for (const recorded of unlike) {
      const bulk = largest(recorded.graph.nodes.flatMap(({ outputs }) => outputs.map(({ shape }) => sizeOf(shape))));
      const isTooLarge = bulk > Math.max(MAX_RUN, largest(draft.state.map(({ size }) => size)));
      if (isTooLarge || !predictsTheSame(signature, file, draft.state, recorded.shapes)) throw misfitAt(recorded);
    }
  } finally {
    file.dispose();
  }
}
