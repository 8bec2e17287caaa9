import * as tf from '@tensorflow/tfjs';
import type { TapeNode } from './engine.ts';

type Tensors = tf.Tensor | tf.Tensor[];

/** The places in TensorFlow.js at which a runtime can step in. Each is given the way that things go without it. */
export interface Hooks {
  /** The key of the next random draw, two integers. `salt` is a layer's or an op's own seed. */
  drawKey(salt: number | undefined): tf.Tensor;
  /** Surrounds each call of a layer or a model. */
  applyLayer(
    layer: tf.layers.Layer,
    inputs: Tensors,
    kwargs: object | undefined,
    apply: (inputs: Tensors, kwargs?: object) => Tensors,
  ): Tensors;
  /** Surrounds each function that `tf.grad` and its kin differentiate. */
  forward<Result>(run: () => Result): Result;
  /** The logits that a loss of `tf.losses` should use, given what it was passed as logits. */
  logitsOf(loss: string, given: tf.Tensor, activation: 'softmax' | 'sigmoid'): tf.Tensor;
  /** Surrounds each backward pass. `ends` are the result, the tensors to differentiate by, and dy if there is one. */
  backward(
    tape: TapeNode[],
    ends: tf.Tensor[],
    run: (tape: TapeNode[]) => (tf.Tensor | undefined)[],
  ): (tf.Tensor | undefined)[];
  /** The data that a variable stands for now, if it is not the variable's own. */
  readVariable(variable: tf.Variable): object | undefined;
  assignVariable(variable: tf.Variable, value: tf.Tensor, assign: () => void): void;
  makeVariable(initial: tf.Tensor, make: (initial: tf.Tensor) => tf.Variable): tf.Variable;
  disposeVariable(variable: tf.Variable, dispose: () => void): void;
  /** Hears the name of each kernel, before tfjs looks for it. */
  beforeKernel(name: string): void;
  /** Hears of a random op of stock tfjs, which follows no seed of the run's, before it draws. */
  beforeStockDraw(name: string): void;
  /** Hears of each tensor that is made outside of any `tidy`. */
  onLooseTensor(tensor: tf.Tensor): void;
  /** Hears that the last tensor with this data has been disposed of. */
  onDataFreed(dataId: object): void;
}

export const hooks: Hooks = {
  drawKey: () =>
    tf.tensor1d(
      [0, 1].map(() => Math.floor(Math.random() * 2 ** 31)),
      'int32',
    ),
  applyLayer: (_layer, inputs, kwargs, apply) => apply(inputs, kwargs),
  forward: (run) => run(),
  logitsOf: (_loss, given) => given,
  backward: (tape, _ends, run) => run(tape),
  readVariable: () => undefined,
  assignVariable: (_variable, _value, assign) => assign(),
  makeVariable: (initial, make) => make(initial),
  disposeVariable: (_variable, dispose) => dispose(),
  beforeKernel() {},
  beforeStockDraw() {},
  onLooseTensor() {},
  onDataFreed() {},
};

/** Lets a runtime step in at these places. */
export function setHooks(own: Partial<Hooks>): void {
  Object.assign(hooks, own);
}
