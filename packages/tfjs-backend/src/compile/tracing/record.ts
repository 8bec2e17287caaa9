import * as tf from '@tensorflow/tfjs';
import { nativeBackend } from '../../native/binding.ts';
import { tracing } from './active.ts';
import { endingDifference } from './differences.ts';
import { Obstacles } from './obstacles.ts';
import { Recorder } from './recorder.ts';
import type { Trace } from './trace.ts';

/** One run of a step whose effect on variables is still undecided. Call `accept` or `discard`. */
export interface Recording {
  trace: Trace;
  obstacle: string | undefined;
  difference: string | undefined;
  didSetUp: boolean;
  /** Makes the run count as an eager step, and gives its results. */
  accept(): tf.Tensor[];
  discard(): void;
}

/** Runs `step` once under a recorder, comparing it with `earlier` if given. */
export function record(step: (args: tf.Tensor[]) => tf.Tensor[], args: tf.Tensor[], earlier?: Trace): Recording {
  const recorder = new Recorder(args, earlier);
  const { trace, standIns } = recorder;
  const { random } = Math;
  let results: tf.Tensor[] = [];
  const releaseStandIns = (): void => standIns.forEach((tensor) => tensor.dispose());

  tracing.recorder = recorder;
  Math.random = () => {
    recorder.obstacle ??= Obstacles.random();
    return random();
  };
  try {
    // The clones are ours to free, whereas the step may return a variable or a tensor that it captured.
    results = tf.tidy(() =>
      step(args.map((_, position) => recorder.argument(position))).map((result) => result.clone()),
    );
    trace.results = results.map((result) => recorder.valueOf(result));
  } catch (error) {
    releaseStandIns();
    throw error;
  } finally {
    tracing.recorder = undefined;
    Math.random = random;
  }
  noteKeptTensors(recorder, [...results, ...standIns.values()]);

  return {
    trace,
    obstacle: recorder.obstacle,
    difference: recorder.difference ?? (earlier && endingDifference(trace, earlier)),
    didSetUp: recorder.didSetUp,
    accept() {
      recorder.endRehearsal();
      for (const variable of trace.writes.keys()) if (!variable.isDisposed) variable.assign(standIns.get(variable)!);
      releaseStandIns();
      return results;
    },
    discard() {
      releaseStandIns();
      tf.dispose(results);
    },
  };
}

/** Looks for tensors that outlive the run, other than ours: a graph would not make them again. */
function noteKeptTensors(recorder: Recorder, ours: tf.Tensor[]): void {
  const backend = nativeBackend();
  const references = new Map<object, number>();
  for (const { dataId } of ours) references.set(dataId, (references.get(dataId) ?? 0) + 1);
  for (const [dataId, { node }] of recorder.values) {
    if (backend.refCount(dataId) <= (references.get(dataId) ?? 0)) continue;
    if (node.kind === 'constant') {
      // Disposing of a captured tensor is the usual sign that another has taken its place.
      recorder.trace.captured.push(dataId);
      continue;
    }
    recorder.endRehearsal();
    if (node.varies) recorder.obstacle ??= Obstacles.keeps;
    else recorder.didSetUp = true;
  }
}
