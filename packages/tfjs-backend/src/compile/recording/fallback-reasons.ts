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

/** The messages that say why a step falls back to eager execution, and how the user can avoid it. */
export const FallbackReasons = {
  read: (): string =>
    `it reads a tensor's values into JavaScript${callSite()}. Decide with tf.where, or return the tensor and read it afterwards`,
  kernel: (name: string): string =>
    SHAPE_FROM_VALUES.test(name)
      ? `the shape that ${name} gives depends on a tensor's values${callSite()}. Multiply by a mask instead`
      : `graphs have no op for this use of ${name}${callSite()}. Do it before or after the step`,
  strings: 'it uses string tensors. Turn text into numbers before the step',
};
