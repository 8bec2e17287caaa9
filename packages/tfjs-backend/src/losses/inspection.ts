import * as tf from '@tensorflow/tfjs';
import { GRAPH_OP } from '@x/tfjs-patches/internal';

type Report = (message: string) => void;

/** Ops after which probabilities are still probabilities. */
const REARRANGING = new Set<string>([tf.Identity, tf.Reshape, tf.Transpose, tf.ExpandDims, tf.Slice, tf.StridedSlice]);
/** Ops that tell that the user has thought about the targets' shape. */
const RESHAPING = new Set<string>([tf.Reshape, tf.ExpandDims, tf.Transpose]);
const BROADCASTING = new Set<string>([tf.Add, tf.Sub, tf.Multiply, tf.RealDiv, tf.SquaredDifference]);

/** The same for all tensors that stand for one value of a recording. */
const valueOf = ({ dataId }: tf.TensorInfo): object => (dataId as { value?: object }).value ?? dataId;

const isColumnOf = (long: number[], short: number[]): boolean => tf.util.arraysEqual(long, [...short, 1]);

/** Follows the ops of one batch, for mistakes that give a wrong loss and no error. */
class Inspection {
  readonly #report: Report;
  readonly #activations = new Map<object, string>();
  /** The targets, and what was computed from them alone. */
  readonly #targets: Set<unknown>;

  constructor(targets: tf.Tensor[], report: Report) {
    this.#targets = new Set(targets);
    this.#report = report;
  }

  noteOp(kernel: string, inputs: tf.Tensor[], attrs: Record<string, unknown> | undefined, output: tf.Tensor): void {
    const name = String(kernel === GRAPH_OP ? attrs!.op : (attrs?.activation ?? kernel)).toLowerCase();
    const before = REARRANGING.has(kernel) ? this.#activations.get(valueOf(inputs[0]!)) : undefined;
    const activation = name === 'softmax' || name === 'sigmoid' ? name : before;
    if (activation) this.#activations.set(valueOf(output), activation);

    const arrays = inputs.filter(({ shape }) => shape.length > 0);
    const targets = arrays.filter((input) => this.#targets.has(input));
    if (targets.length === 0 || RESHAPING.has(kernel)) return;
    if (targets.length === arrays.length) return void this.#targets.add(output);
    const target = targets[0]!;
    const other = arrays.find((input) => !this.#targets.has(input))!;
    if (!BROADCASTING.has(kernel) || output.size <= other.size) return;
    if (!isColumnOf(target.shape, other.shape) && !isColumnOf(other.shape, target.shape)) return;
    const written = ({ rank }: tf.Tensor): string =>
      `[n${', t'.repeat(Math.min(target.rank, other.rank) - 1)}${rank === output.rank ? ', 1' : ''}]`;
    this.#report(
      `The loss broadcasts predictions of shape ${written(other)} against targets of shape ${written(target)}, so it ` +
        'compares each prediction with every target. Reshape one to the shape of the other, as in y.reshape(p.shape).',
    );
  }

  noteLogits(loss: string, logits: tf.Tensor): void {
    const activation = this.#activations.get(valueOf(logits));
    if (!activation) return;
    this.#report(
      `The model ends in a ${activation}, but ${loss} takes logits and turns them into probabilities itself, so the ` +
        `loss is wrong and the model learns poorly. Take the ${activation} out of the model.`,
    );
  }
}

let current: Inspection | undefined;

/** Tells an inspection that is under way what a loss takes for logits. */
export const noteLogits = (loss: string, logits: tf.Tensor): void => current?.noteLogits(loss, logits);

/** Runs a model and its loss unchanged, and reports the mistakes that it sees. */
export function inspecting<Result>(targets: tf.Tensor[], report: Report, run: () => Result): Result {
  const engine = tf.engine();
  const outer = current;
  const own = Object.hasOwn(engine, 'runKernel');
  const { runKernel } = engine;
  const inspection = (current = new Inspection(targets, report));
  engine.runKernel = ((kernel, inputs, attrs) => {
    const result = runKernel.call(engine, kernel, inputs, attrs);
    const [output] = [result].flat();
    if (output) inspection.noteOp(kernel, Object.values(inputs).filter(Boolean), attrs, output);
    return result;
  }) as typeof runKernel;
  try {
    return run();
  } finally {
    current = outer;
    if (own) engine.runKernel = runKernel;
    else Reflect.deleteProperty(engine, 'runKernel');
  }
}
