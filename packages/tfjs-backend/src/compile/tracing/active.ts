import type { Recorder } from './recorder.ts';

/** The recorder of the step that is being traced now, if any. */
export const tracing: { recorder: Recorder | undefined } = { recorder: undefined };

/** Runs `body` eagerly even inside a traced step: for set-up that must happen once and not on every call. */
export function untraced<Result>(body: () => Result): Result {
  const { recorder } = tracing;
  tracing.recorder = undefined;
  try {
    return body();
  } finally {
    tracing.recorder = recorder;
  }
}
