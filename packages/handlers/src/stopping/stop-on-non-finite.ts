import { isNdArray, type TypedArray } from '@x/collections';
import { Events, type AnyEngine, type Engine, type RemovableHandle } from '@x/events';
import { combineHandles, warn } from '../attachment.ts';
import { onAnyRank } from '../ranks.ts';
import { readLoss } from '../read-loss.ts';
import { checkOptions, isPlainObject } from '../values.ts';
import { stopRun } from './stop-reason.ts';

export interface StopOnNonFiniteOptions<Output = unknown> {
  /** Reads the loss from the step's output. By default the output is the loss, or has it as `loss`. */
  getLoss?: (output: Output) => number;
  /** Also look at every NdArray that a Checkpoint is about to save. True by default. */
  checkWeights?: boolean;
}

const enginesWithCheckedWeights = new WeakSet<AnyEngine>();

/** Stops the run when the loss is NaN or infinite, and keeps a Checkpoint from saving the diverged state. */
export class StopOnNonFinite<Output = unknown> {
  readonly #options: StopOnNonFiniteOptions<Output>;

  constructor(options: StopOnNonFiniteOptions<Output> = {}) {
    checkOptions('StopOnNonFinite', options, 'getLoss checkWeights');
    this.#options = options;
  }

  /** Checks the loss after every iteration of `engine`. */
  attach(engine: Engine<unknown, Output, object>): RemovableHandle {
    const { getLoss, checkWeights = true } = this.#options;
    const check = (): void => {
      const loss = readLoss(engine.state.output as Output, getLoss);
      if (!onAnyRank(!Number.isFinite(loss))) return;
      stop(engine, `the loss is ${Number.isFinite(loss) ? 'not finite on another rank' : loss}.`);
    };
    if (checkWeights) enginesWithCheckedWeights.add(engine);
    return combineHandles(
      engine.on(Events.ITERATION_COMPLETED, check, { name: 'StopOnNonFinite' }),
      checkWeights && { remove: () => enginesWithCheckedWeights.delete(engine) },
    );
  }
}

function stop(engine: AnyEngine, finding: string): void {
  const advice = 'This state is not saved. Try a lower learning rate or gradient clipping, and check the data.';
  warn(engine, `Stopping at iteration ${engine.state.iteration}: ${finding} ${advice}`);
  stopRun(engine, 'non-finite');
}

/** Zero times NaN or Infinity is NaN. A sum of such products has no branch to slow it. */
function isAllFinite(data: TypedArray): boolean {
  if (!(data instanceof Float32Array || data instanceof Float64Array)) return true;
  let [sum, index] = [0, 0];
  for (; index + 4 <= data.length; index += 4) {
    sum += data[index]! * 0 + data[index + 1]! * 0 + (data[index + 2]! * 0 + data[index + 3]! * 0);
  }
  for (; index < data.length; index++) sum += data[index]! * 0;
  return sum === 0;
}

/** The path of the first NdArray with a NaN or an infinity. Other numbers, such as scores, may well be either. */
function findNonFinite(node: unknown, seen: Set<unknown>): string[] | undefined {
  if (isNdArray(node)) {
    if (!isAllFinite(node.data)) return [];
  } else if ((Array.isArray(node) || isPlainObject(node)) && !seen.has(node)) {
    seen.add(node);
    for (const [key, child] of Object.entries(node)) {
      const path = findNonFinite(child, seen);
      if (path) return [key, ...path];
    }
  }
  return undefined;
}

/** An update can ruin the weights one iteration before the loss shows it, so a Checkpoint asks before each save. */
export function stopIfWeightsAreNonFinite(engine: AnyEngine, state: Record<string, unknown>): boolean {
  if (!enginesWithCheckedWeights.has(engine)) return false;
  const path = findNonFinite(state, new Set());
  if (!onAnyRank(path !== undefined)) return false;
  const name = path?.join('/') ?? 'a weight on another rank';
  stop(engine, `${name} holds NaN or Infinity (if that is meant, set checkWeights: false).`);
  return true;
}
