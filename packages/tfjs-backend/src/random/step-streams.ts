import * as tf from '@tensorflow/tfjs';
import { getCommunicator } from '@x/distributed';
import { Engine, Events } from '@x/events';
import { currentScope, hash, newStream, seeded, type Stream, type Tally } from './stream.ts';

// What tells the kinds of stream apart. No iteration is negative.
const [TRAINING, EVALUATION, PREDICTION] = [-1, -2, -3];

/** How many of a weight's first elements go into the name of its model's stream. */
const SAMPLED = 64;

type Caller = { readonly state: { iteration: number } };
type Keeper = { tally?: Tally | undefined };

const ofEngines = new WeakMap<object, Keeper>();

/** Who counts the calls of an iteration: the enclosing scope, else the engine. A loop of one's own has no such object. */
function keeperOf(caller: Caller): Keeper | undefined {
  const scope = currentScope();
  if (scope || !(caller instanceof Engine)) return scope;
  if (!ofEngines.has(caller)) {
    const keeper: Keeper = {};
    ofEngines.set(caller, keeper);
    // A second run may begin at the iteration at which the first ended.
    caller.on(Events.STARTED, () => void (keeper.tally = undefined), { name: 'randomDraws' });
  }
  return ofEngines.get(caller);
}

function countCall(keeper: Keeper, { state: { iteration } }: Caller): number[] {
  if (keeper.tally?.iteration !== iteration) keeper.tally = { iteration, calls: 0 };
  return [iteration, keeper.tally.calls++];
}

/** The draws of a step that trains. Each call in an iteration gets others, and a resume repeats them. */
export function trainingStream(caller: Caller, name: number): Stream {
  return newStream(TRAINING, name, ...countCall(keeperOf(caller) ?? seeded, caller));
}

/** The same on every pass over the data, so that two validations can be compared. */
export function evaluationStream(caller: Caller): Stream {
  return newStream(EVALUATION, ...countCall(keeperOf(caller) ?? {}, caller));
}

/** Goes on with the draws around it, so that no two predictions draw alike. */
export function predictionStream(): Stream {
  const { key, draws } = currentScope() ?? seeded.outside;
  return { key: [getCommunicator().rank, PREDICTION, ...key], draws };
}

/** A name for the stream of a model, from the signs of its first weights, which rounding does not touch. */
export function nameOfWeights(variables: Iterable<tf.Variable>): number {
  const sample = (variable: tf.Variable): number[] =>
    variable.dtype !== 'float32'
      ? []
      : [
          ...tf.tidy(() =>
            tf.slice(tf.reshape(variable, [variable.size]), 0, Math.min(SAMPLED, variable.size)).dataSync(),
          ),
        ];
  return hash(
    [...variables].flatMap((variable) => [...variable.shape, ...sample(variable).map((value) => Number(value > 0))]),
  )[0];
}

/** A name for the stream of a step that has no model: how many such steps came before it. */
export const nextStepName = (): number => seeded.steps++;

/** How many draws have been made outside of any step, as by handlers and predictions. */
export const outsideDraws = {
  save: (): number => seeded.outside.draws.count,
  /** The calls of the iteration are forgotten too, as a loop of one's own may now repeat it. */
  restore(count: number | undefined): void {
    seeded.outside.draws.count = count ?? seeded.outside.draws.count;
    seeded.tally = undefined;
  },
};
