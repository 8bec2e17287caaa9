import * as tf from '@tensorflow/tfjs';
import { untaped } from '@x/tfjs-patches/internal';

/** What `logValue` was given in one batch, by name. */
export type LoggedValues = Record<string, number>;

type Calls = Map<string, tf.Tensor[]>;

let current: Calls | undefined;
const ofEngines = new WeakMap<object, LoggedValues>();

/**
 * Reports a number from inside a loss, a `forward` or a layer, as one of the step's `values`. A Trainer logs it as
 * `train/NAME`, and its mean as `val/NAME` or `test/NAME`. Outside a step it does nothing.
 */
export function logValue(name: string, value: tf.Tensor | number): void {
  if (typeof name !== 'string' || ['', 'loss', 'epoch_loss', '__proto__'].includes(name)) {
    throw new TypeError(`logValue takes a name of its own and then a scalar, as in logValue('kl', kl), not "${name}".`);
  }
  if (typeof value !== 'number' && !(value instanceof tf.Tensor && value.size === 1)) {
    const found =
      value instanceof tf.Tensor ? `a tensor of shape [${value.shape.join(', ')}]. Take its mean` : typeof value;
    throw new TypeError(`logValue('${name}') takes a scalar, but got ${found}.`);
  }
  if (!current) return;
  // The scalar is kept, since the scope of the enclosing layer or gradient would otherwise free it.
  const scalar = tf.keep(untaped(() => tf.cast(tf.reshape(value, []), 'float32')));
  current.set(name, [...(current.get(name) ?? []), scalar]);
}

/** Adds to what `run` gives the `values` that it logs, if any. A name that is logged several times gets the mean. */
export function withLoggedValues<Result extends object>(
  run: () => Result,
): Result & { values?: Record<string, tf.Scalar> } {
  const [outer, calls] = [current, (current = new Map() as Calls)];
  try {
    const result = run();
    if (calls.size === 0) return result;
    const means = [...calls].map(([name, scalars]) => [name, tf.div(tf.addN(scalars), scalars.length)]);
    return { ...result, values: Object.fromEntries(means) };
  } finally {
    current = outer;
    for (const scalars of calls.values()) tf.dispose(scalars);
  }
}

/**
 * Stores a step's logged values with its engine, where a Trainer finds them even if a user's step has wrapped this one.
 */
export function noteLoggedValues(engine: object, values: LoggedValues | undefined): void {
  if (values) ofEngines.set(engine, { ...ofEngines.get(engine), ...values });
}

/** The values that steps have logged on this engine since the last call, whatever became of those steps' outputs. */
export function takeLoggedValues(engine: object): LoggedValues | undefined {
  const values = ofEngines.get(engine);
  if (values) ofEngines.delete(engine);
  return values;
}
