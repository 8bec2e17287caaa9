import type { Engine } from '@x/events';
import type { Checkpoint } from '@x/handlers';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';
import { warn } from '../common/warn.ts';
import { frozenIn, restoreFrozen } from './frozen-weights.ts';
import type { LearningRates } from './learning-rate.ts';
import { applyChangedRates, changesOf, describeOptimizers, describeOthers, type RunSettings } from './run-settings.ts';
import type { Steering } from './steering.ts';
import type { StepLimit } from './step-limit.ts';

const MAX_LISTED = 8;

/** Resumes a run with the program's settings, where they differ from the saved ones. Its state is those settings. */
export class Resumer {
  readonly #options: AnyTrainerOptions;
  readonly #rates: LearningRates;
  /** As they were when training first began, since handlers may change layers later. */
  #others: RunSettings['others'] | undefined;
  #frozen: string[] | undefined;
  #saved: RunSettings | undefined;

  constructor(options: AnyTrainerOptions, rates: LearningRates) {
    [this.#options, this.#rates] = [options, rates];
  }

  noteSettings(): RunSettings {
    this.#others ??= describeOthers(this.#options, this.#rates.all);
    const reached = frozenIn(this.#options.model);
    const frozen = { configured: (this.#frozen ??= reached), reached };
    return { optimizers: describeOptimizers(this.#rates.all), others: this.#others, frozen };
  }

  stateDict(): RunSettings {
    return this.noteSettings();
  }

  loadStateDict(saved: RunSettings): void {
    this.#saved = saved;
  }

  /** Loads the newest checkpoint, and says whether there was one. */
  async resume(checkpoint: Checkpoint, engine: Engine, limit: StepLimit): Promise<boolean> {
    const { resume } = this.#options.checkpoint!;
    const { skip = [], optional = [], ...rest } = typeof resume === 'object' ? resume : {};
    const now = this.noteSettings();
    if (!(await checkpoint.resume({ ...rest, skip, optional: [...optional, 'scheduler'] }))) return false;

    const saved = this.#saved;
    if (!saved) limit.count = stepsUpTo(engine, this.#options.accumulate);
    if (saved?.frozen) restoreFrozen(this.#options.model, saved.frozen, now.frozen!.configured);
    // Without settings, a schedule that now counts steps may have been saved counting epochs.
    const mustRecount = saved ? saved.others.scheduleBy !== now.others.scheduleBy : !this.#options.scheduleBy;
    const positionOf = ({ unit }: Steering): { count: number; mustRecount: boolean } =>
      unit === 'step'
        ? { count: limit.count, mustRecount }
        : { count: engine.state.epoch, mustRecount: mustRecount && saved !== undefined };
    // One optimizer may be there under two names, and then its scheduler has the last word.
    const changes = this.#rates.all
      .filter(({ scheduler }) => !(scheduler && skip.includes('scheduler')))
      .sort((a, b) => Number(Boolean(a.scheduler)) - Number(Boolean(b.scheduler)))
      .flatMap((steering) => applyChangedRates(steering, saved?.optimizers[steering.name], positionOf(steering)))
      .concat(saved ? changesOf(saved.others, now.others) : []);
    if (changes.length > MAX_LISTED) changes.splice(MAX_LISTED, Infinity, `and ${changes.length - MAX_LISTED} more`);
    if (changes.length > 0) warn(`Resuming with changed settings, which take effect: ${changes.join('; ')}.`);
    if (!saved) this.#rates.all.forEach(warnOfOtherRate);
    return true;
  }
}

/** For a checkpoint that has no count of its own. Each epoch's end completes an update. */
function stepsUpTo({ state: { iteration, epochLength, epochIteration } }: Engine, accumulate = 1): number {
  const inEpoch = Math[epochIteration === epochLength ? 'ceil' : 'floor'](epochIteration / accumulate);
  const length = epochLength ?? 1;
  const earlierEpochs = (iteration - epochIteration) / length;
  return Math.round(earlierEpochs * Math.ceil(length / accumulate)) + inEpoch;
}

/** A checkpoint without settings cannot tell a rate that the program has changed from one that a handler moved. */
function warnOfOtherRate({ name, rates, configured, schedule, scheduler }: Steering): void {
  const differs = (rate: number, group: number): boolean =>
    scheduler ? rate > configured[group]! : rate !== configured[group];
  if (schedule || !rates.get().some(differs)) return;
  warn(
    `Resuming at the saved learning rate${name && ` of ${name}`}, ${rates.get().join(', ')}, not at ` +
      `${configured.join(', ')}: this checkpoint does not say what its run began with. ` +
      'To change it, set optimizer.lr (or, for tf.train, learningRate) in a handler of Events.STARTED.',
  );
}
