let mode: boolean | undefined;

export const trainingMode = (): boolean | undefined => mode;

export function withTrainingMode<Result>(training: boolean, run: () => Result): Result {
  const outer = mode;
  mode = training;
  try {
    return run();
  } finally {
    mode = outer;
  }
}
