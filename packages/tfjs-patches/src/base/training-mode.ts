/** The mode that a layer or a model takes if it is called without one. */
interface Mode {
  training: boolean;
  /** Says which parts are no concern of the step's, and run for inference. */
  isOutsider?: ((part: object) => boolean) | undefined;
}

let current: Mode | undefined;

/** Whether the `forward`, the layer or the objective that calls this is being trained. False outside a step. */
export const isTraining = (): boolean => current?.training ?? false;

export function withMode<Result>(mode: Mode, run: () => Result): Result {
  const outer = current;
  current = mode;
  try {
    return run();
  } finally {
    current = outer;
  }
}

/** Runs a layer or a model in the mode that it is given or else in its caller's, and passes that on to all that it calls. */
export function inTrainingMode<Result>(
  part: object,
  given: boolean | null | undefined,
  run: (training: boolean) => Result,
): Result {
  const training = Boolean(given ?? (current?.training && !current.isOutsider?.(part)));
  return withMode({ training }, () => run(training));
}
