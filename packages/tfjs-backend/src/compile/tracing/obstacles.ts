/** The first caller on the stack that is neither tfjs nor the tracer, for a warning to point at. */
function callSite(): string {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const frames = new Error().stack?.split('\n').slice(1) ?? [];
  Error.stackTraceLimit = limit;
  const frame = frames.find((line) => !/@tensorflow|tfjs-backend[\\/](src|dist)|node:|<anonymous>\)$/.test(line));
  return frame ? ` ${frame.trim()}` : '';
}

/** Why a step cannot be a graph, and how to mend it. */
export const Obstacles = {
  read: (): string =>
    `it reads a tensor's values into JavaScript${callSite()}. Decide with tf.where, or return the tensor and read it afterwards`,
  random: (): string =>
    `it draws from Math.random${callSite()}. Draw with the random ops of the tf that useRuntime returns`,
  shapeFromValues: (op: string): string =>
    `the shape that ${op} gives depends on a tensor's values${callSite()}. Multiply by a mask instead`,
  changed: (difference: string): string =>
    `${difference}. Wrap a number that changes in liveNumber(() => value), keep it in a tf.variable, or pass it as a tensor`,
  largeConstants: (limit: number): string =>
    `it uses over ${limit / 2 ** 20} MiB of constant tensors. Keep them in a tf.variable, or pass them as arguments`,
  keeps: 'it keeps a computed tensor for later (tf.keep, or a stateful RNN). Assign it to a tf.variable, or return it',
  strings: 'it uses string tensors. Turn text into numbers before the step',
};
