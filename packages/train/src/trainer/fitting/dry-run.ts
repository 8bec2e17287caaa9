import type { Stateful } from '@x/handlers';
import { readBack, weightState } from '@x/tfjs-backend';
import { isStateful, loadersOf, moduleOf, type FitData } from '../common/data.ts';
import type { Results } from '../common/results.ts';
import { stepEngine } from '../common/step-engine.ts';
import type { AnyTrainerOptions, FitOptions } from '../common/trainer-options.ts';
import type { Evaluation } from '../evaluating/evaluation.ts';
import { FitLoaders } from './fit-loaders.ts';
import type { TrainingStep } from './training-step.ts';

/** One batch through each stage. It trains on an engine of its own, which no logger or checkpoint hears. */
export async function dryRun(
  data: FitData<unknown>,
  val: FitOptions['val'],
  step: TrainingStep,
  evaluation: Evaluation,
  { model, state = {} }: AnyTrainerOptions,
): Promise<Results> {
  const [module, loaders] = [moduleOf(data), new FitLoaders()];
  await loaders.use(data, val);
  const stages = evaluation.isPossible ? { val: loaders.val, test: loadersOf(module, 'test') } : {};
  const parts = [weightState(model), step, ...Object.values(state), loaders.train, ...Object.values(stages).flat()];
  return leavingUnchanged(parts.filter(isStateful), async () => {
    const { output } = await stepEngine('train', step.run, () => module).run(loaders.train, { epochLength: 1 });
    const results = { 'train/loss': output?.loss };
    for (const [stage, ofStage] of Object.entries(stages)) {
      if (ofStage.length > 0) Object.assign(results, await evaluation.run(stage as 'val' | 'test', ofStage, module, 1));
    }
    return results;
  });
}

/** Runs `body`, and then puts the parts back as they were. */
async function leavingUnchanged<Result>(parts: Stateful[], body: () => Promise<Result>): Promise<Result> {
  await readBack();
  for (const part of parts) await part.beforeStateDict?.();
  const states = parts.map((part) => part.stateDict());
  try {
    return await body();
  } finally {
    for (const [index, part] of parts.entries()) await part.loadStateDict(states[index]);
  }
}
