import { Events, type Engine } from '@x/events';
import { checkClasses } from '../common/check-classes.ts';
import { needsValidation } from '../common/trainer-events.ts';
import type { AnyTrainerOptions, FitOptions } from '../common/trainer-options.ts';
import type { FitLoaders } from './fit-loaders.ts';
import type { StepLimit } from './step-limit.ts';

/** Calls `validate` as `validateEvery` says, and where `maxSteps` ends the run. */
export function attachValidation(
  engine: Engine,
  limit: StepLimit,
  { validateEvery }: AnyTrainerOptions,
  validate: () => Promise<void>,
): void {
  const { epochs = 1, iterations } = validateEvery ?? {};
  const { state } = engine;
  const isDueByIteration = (): boolean => iterations !== undefined && state.iteration % iterations === 0;
  const sharesPassed = (batches: number): number => Math.floor(batches / (epochs * state.epochLength!) + 1e-9);
  const isDueByShare = (): boolean =>
    state.epochIteration < state.epochLength! &&
    sharesPassed(state.epochIteration) > sharesPassed(state.epochIteration - 1);

  const afterIteration = (): boolean => isDueByIteration() || (epochs < 1 && isDueByShare()) || limit.cutsEpoch;
  const afterEpoch = (): boolean =>
    iterations ? limit.isReached && !isDueByIteration() : epochs < 1 || state.epoch % epochs === 0 || limit.isReached;
  engine.on(Events.ITERATION_COMPLETED({ eventFilter: afterIteration }), validate, { name: 'validation' });
  engine.on(Events.EPOCH_COMPLETED({ eventFilter: afterEpoch }), validate, { name: 'validation' });
}

/** Finds, before the first step, validation that is asked for and cannot take place or would be wrong. */
export function checkValidation(
  { checkpoint, earlyStopping, plateau, validateEvery }: AnyTrainerOptions,
  loaders: FitLoaders,
  isPossible: boolean,
  { epochLength = loaders.length, val }: Partial<FitOptions>,
): void {
  checkClasses(loaders.train, 'val', loaders.val);
  const hasData = loaders.val.length > 0;
  const monitor = [checkpoint?.monitor, earlyStopping?.monitor, plateau?.monitor].find(needsValidation);
  if (monitor && !(hasData && isPossible)) {
    const cure = isPossible ? 'Give fit validation data' : 'Give the Trainer an evalStep';
    throw new Error(`"${monitor}" is monitored, but nothing is validated. ${cure}, or monitor "train/epoch_loss".`);
  }
  if (val && hasData && !isPossible && !loaders.isOverfitting) {
    throw new Error(
      'There is validation data, but a Trainer with a step of its own cannot evaluate it. ' +
        'Give the Trainer an evalStep, such as createEvalStep({ model, loss }).',
    );
  }
  if (hasData && (validateEvery?.epochs ?? 1) < 1 && epochLength === undefined) {
    throw new RangeError(
      'validateEvery is a share of an epoch, but the data has no length. Give fit an epochLength, or use { iterations }.',
    );
  }
}
