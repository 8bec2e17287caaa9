/** The first caller on the stack that is neither tfjs nor ours, for a warning to point at. */
function callSite(): string {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const frames = new Error().stack?.split('\n').slice(1) ?? [];
  Error.stackTraceLimit = limit;
  const frame = frames.find(
    (line) => !/@tensorflow|tfjs-(backend|patches)[\\/](src|dist)|node:|<anonymous>\)$/.test(line),
  );
  return frame ? ` ${frame.trim()}` : '';
}

const SHAPE_FROM_VALUES = /^(Unique|NonMaxSuppression|Bincount|Sparse|BroadcastArgs)/;

/** Why a step cannot be a graph, and how to mend it. */
export const Obstacles = {
  read: (): string =>
    `it reads a tensor's values into JavaScript${callSite()}. Decide with tf.where, or return the tensor and read it afterwards`,
  kernel: (name: string): string =>
    SHAPE_FROM_VALUES.test(name)
      ? `the shape that ${name} gives depends on a tensor's values${callSite()}. Multiply by a mask instead`
      : `graphs have no op for this use of ${name}${callSite()}. Do it before or after the step`,
  strings: 'it uses string tensors. Turn text into numbers before the step',
};

/** Reading the stack is slow, so it is done on the first call that comes to a value. */
const seen = new WeakSet<object>();
let hasWarned = false;

/** Stock tfjs draws in JavaScript, and we can replace its functions only in the namespace that we hand out. */
export function warnOfStockDraws(fed: object): void {
  if (hasWarned || seen.has(fed)) return;
  seen.add(fed);
  if (!/\b(randomUniform|randomNormal|truncatedNormal)_ /.test(new Error().stack ?? '')) return;
  hasWarned = true;
  console.warn(
    `A step draws random numbers with stock TensorFlow.js${callSite()}, which is slow, ignores the seed and is not resumed. ` +
      'Use the tf that useRuntime returns, and not one that you import.',
  );
}
