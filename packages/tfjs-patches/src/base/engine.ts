import * as tf from '@tensorflow/tfjs';

/** For each input of an op, by name, a function that computes its gradient. */
export type InputGradients = Record<string, (() => tf.Tensor) | undefined>;

/** One recorded op. Optional inputs that were left out are undefined. */
export interface TapeNode {
  kernelName: string;
  inputs: Record<string, tf.Tensor | undefined>;
  outputs: tf.Tensor[];
  saved: (tf.Tensor | undefined)[];
  attrs?: object | undefined;
  /** `isWanted` says which inputs' gradients will be asked for. */
  gradient?: (dys: tf.Tensor[], isWanted: (input: tf.Tensor) => boolean) => InputGradients;
}

type Engine = ReturnType<typeof tf.engine>;

/** The parts of tfjs's engine that we use or replace, its private ones included. */
export interface EngineInternals extends Pick<Engine, 'gradients' | 'customGrad' | 'tidy' | 'startScope' | 'endScope'> {
  state: { gradientDepth: number; kernelDepth: number; activeTape: TapeNode[] | null };
  isTapeOn(): boolean;
  addTapeNode(
    name: string,
    inputs: object,
    outputs: tf.Tensor[],
    gradient: unknown,
    saved: unknown,
    attrs?: object,
  ): void;
  track(tensor: tf.Tensor): tf.Tensor;
  saveTensorsForBackwardMode(tensors: (tf.Tensor | undefined)[]): (tf.Tensor | undefined)[];
}

export function engine(): EngineInternals {
  return tf.engine() as unknown as EngineInternals;
}

/**
 * A second reference to a tensor, which outlives scopes and which the tape takes for the tensor itself.
 * tfjs saves clones instead, and the clone of an output is cut off from its op, which falsifies second derivatives.
 */
export function retain(tensor: tf.Tensor): tf.Tensor {
  tf.backend().incRef(tensor.dataId);
  return Object.assign(tf.engine().makeTensorFromTensorInfo(tensor), { id: tensor.id, kept: true });
}

/** Runs ops that the tape does not record. */
export function offTape<Result>(run: () => Result): Result {
  const { state } = engine();
  state.kernelDepth++;
  try {
    return run();
  } finally {
    state.kernelDepth--;
  }
}

/** A `tidy` whose ops the gradient tape does not see. */
export function untaped<T extends tf.TensorContainer>(run: () => T): T {
  return offTape(() => tf.tidy(run));
}

/** Runs a kernel on the tape, for those that tfjs has no public op for. */
export function runKernel(name: string, inputs: object, attrs: object = {}): tf.Tensor {
  return tf.engine().runKernel(name, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap) as tf.Tensor;
}

/** Whether ops now run on tfjs's own JavaScript backend. */
export const inJavaScript = (): boolean => tf.engine().backendName === 'cpu';
