import * as tf from '@tensorflow/tfjs';
import { toOpAttributes, type Attributes } from '../../native/native-op.ts';
import { tracing } from './active.ts';

/** A scalar that a compiled step reads afresh from JavaScript on every call, such as the weight of a loss term. */
export function liveNumber(read: () => number): tf.Scalar {
  return liveNumbers(() => [read()])[0]!;
}

/** Several live numbers at once. `read` runs exactly once a call, so it may count the calls. */
export function liveNumbers(read: () => number[]): tf.Scalar[] {
  return (
    (tracing.recorder?.live('numbers', read) as tf.Scalar[] | undefined) ?? read().map((value) => tf.scalar(value))
  );
}

export function liveSeed(read: () => number[]): tf.Tensor {
  return tracing.recorder?.live('seed', read)[0] ?? tf.tensor1d(read(), 'int32');
}

/** Gives a setting that steers the step. A compiled step is traced anew when it changes. */
export function assume<Setting>(read: () => Setting): Setting {
  const setting = read();
  tracing.recorder?.trace.assumptions.push(() => Object.is(read(), setting));
  return setting;
}

/** Runs `update`, and lets a graph do the same with one in-place op, which takes the variables and then the inputs. */
export function fuseUpdate(
  fused: { op: string; attributes: Attributes; variables: tf.Variable[]; inputs: () => tf.Tensor[] },
  update: () => void,
): void {
  const { recorder } = tracing;
  if (!recorder) return update();
  const { op, variables } = fused;
  const inputs = fused.inputs().map((input) => recorder.valueOf(input));
  const before = variables.map((variable) => recorder.valueOf(variable));
  update();
  const after = variables.map((variable) => recorder.valueOf(variable));
  recorder.trace.fusedUpdates.push({
    op,
    attributes: toOpAttributes(fused.attributes),
    variables,
    inputs,
    before,
    after,
  });
}
