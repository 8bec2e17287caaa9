import { getCommunicator } from '@x/distributed';
import { readCheckpoint } from '@x/handlers';
import { broadcastWeights, readBack, weightState, type WeightState } from '@x/tfjs-backend';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

type SavedWeights = ReturnType<WeightState['stateDict']>;

/** Runs `body` with the weights to evaluate in the model: a checkpoint's, the averages of an unfinished run, or its own. */
export async function withEvaluatedWeights<Result>(
  options: AnyTrainerOptions,
  { checkpoint, isUnfinished }: { checkpoint?: string; isUnfinished: boolean },
  body: () => Promise<Result>,
): Promise<Result> {
  const { model, ema } = options;
  await readBack();
  function run(): Promise<Result> {
    // Each rank has batch-norm statistics of its own, and rank zero's are the model's.
    broadcastWeights(model);
    return body();
  }
  if (checkpoint === undefined) return ema && isUnfinished ? ema.withAverages(run) : run();

  const weights = weightState(model);
  const own = weights.stateDict();
  try {
    await onRankZero(async () => weights.loadStateDict(await readWeights(checkpoint, options)));
    return await run();
  } finally {
    weights.loadStateDict(own);
  }
}

/** A checkpoint's averages if it has any, since those are what its score was taken from. */
async function readWeights(which: string, options: AnyTrainerOptions): Promise<SavedWeights> {
  const isNamed = which === 'best' || which === 'last';
  if (isNamed && !options.checkpoint) {
    throw new Error(`There is no '${which}' checkpoint. Give the Trainer the checkpoint option, or name a path.`);
  }
  const { file, state } = await (isNamed ? readCheckpoint(options.checkpoint!.dir, { which }) : readCheckpoint(which));
  if (!state.model) throw new Error(`${file} has no part named "model". Use readCheckpoint and loadWeights.`);

  const averages = averagesIn(state, options);
  const isOfModel = Object.keys(averages ?? {}).every((name) =>
    [name, `${name}#hash`].some((key) => key in (state.model as object)),
  );
  if (isOfModel) return { ...(state.model as SavedWeights), ...(averages as SavedWeights) };
  throw new Error(`The averages in ${file} are named unlike the model's weights. Make the Ema of the whole model.`);
}

/** The Trainer's Ema is saved as a part of `state`, or with the Trainer's step, or with a train step in `state`. */
function averagesIn(saved: Record<string, unknown>, { ema, state = {} }: AnyTrainerOptions): unknown {
  const ownName = Object.keys(state).find((name) => state[name] === ema);
  if (ownName) return saved[ownName];
  const steps = [(saved.step as { own?: unknown } | undefined)?.own, ...(ema ? Object.values(saved) : [])];
  return (steps as { ema?: unknown }[]).find((step) => step?.ema)?.ema;
}

/** Only rank zero need see the file. All ranks share its failure. */
async function onRankZero(action: () => Promise<void>): Promise<void> {
  const communicator = getCommunicator();
  const failure = communicator.rank === 0 ? await action().catch((error: Error) => error) : undefined;
  const [message] = communicator.allGather(failure?.message);
  if (message !== undefined) throw failure ?? new Error(`On rank 0: ${message}`);
}
