import { getCommunicator } from '@x/distributed';
import { Engine, Events } from '@x/events';
import { currentScope, newStream, seeded, type Stream, type Tally } from './stream.ts';

// These tags in a stream's key keep the three kinds of step apart. They are negative so that no iteration equals one.
const [TRAINING, EVALUATION, PREDICTION] = [-1, -2, -3];

type Caller = { readonly state: { iteration: number } };
type Keeper = { tally?: Tally | undefined };

const ofEngines = new WeakMap<object, Keeper>();

/**
 * Finds the object that counts the steps called in an iteration: the enclosing `withRandomStep` scope, or else the
 * Engine. A plain loop has neither.
 */
function keeperOf(caller: Caller): Keeper | undefined {
  const scope = currentScope();
  if (scope || !(caller instanceof Engine)) return scope;
  if (!ofEngines.has(caller)) {
    const keeper: Keeper = {};
    ofEngines.set(caller, keeper);
    // The count is reset when a run starts, because a second run may begin at the iteration at which the first ended.
    caller.on(Events.STARTED, () => void (keeper.tally = undefined), { name: 'randomDraws' });
  }
  return ofEngines.get(caller);
}

function countCall(keeper: Keeper, { state: { iteration } }: Caller): number[] {
  if (keeper.tally?.iteration !== iteration) keeper.tally = { iteration, calls: 0 };
  return [iteration, keeper.tally.calls++];
}

/** Makes the random stream of a train step's call. Each call gets its own, and a resumed run gets the same ones. */
export function trainingStream(caller: Caller, name: number): Stream {
  return newStream(TRAINING, name, ...countCall(keeperOf(caller) ?? seeded, caller));
}

/**
 * Makes the random stream of an evaluation step. It is the same on every pass, so that two validations can be compared.
 */
export function evaluationStream(caller: Caller): Stream {
  return newStream(EVALUATION, ...countCall(keeperOf(caller) ?? {}, caller));
}

/**
 * Makes the random stream of a prediction. It shares the enclosing stream's counter, so that no two predictions draw
 * alike.
 */
export function predictionStream(): Stream {
  const { key, draws } = currentScope() ?? seeded.outside;
  return { key: [getCommunicator().rank, PREDICTION, ...key], draws };
}

/** Gives an id for the random stream of a step that has no model, by counting such steps. */
export const nextStepName = (): number => seeded.steps++;

/** Saves and restores the number of draws that were made outside any step, as by handlers and predictions. */
export const outsideDraws = {
  save: (): number => seeded.outside.draws.count,
  /**
   * Also forgets the steps called in this iteration, because after a restore a plain loop may repeat that iteration.
   */
  restore(count: number | undefined): void {
    seeded.outside.draws.count = count ?? seeded.outside.draws.count;
    seeded.tally = undefined;
  },
};
