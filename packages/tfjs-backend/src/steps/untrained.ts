import * as tf from '@tensorflow/tfjs';
import { differentiatedByHand, engine } from '@x/tfjs-patches/internal';
import { unfold, variablesOn } from '../compile/skipping/region-tape.ts';

const MAX_LISTED = 5;

/**
 * A claim records that a train step trains some variables. Other steps may then use those variables without training
 * them, as in a GAN.
 */
export interface Claim {
  holds: boolean;
}

const claims = new WeakMap<tf.Variable, Claim[]>();

/** Says that a step trains these variables, for as long as its claim holds. */
export function claim(variables: Iterable<tf.Variable>): Claim {
  const own = { holds: true };
  for (const variable of variables) claims.set(variable, [own, ...(claims.get(variable) ?? []).filter(isHeld)]);
  return own;
}

const isHeld = ({ holds }: Claim): boolean => holds;

const isUntrained = (variable: tf.Variable): boolean =>
  variable.trainable &&
  variable.dtype === 'float32' &&
  !claims.get(variable)?.some(isHeld) &&
  !differentiatedByHand.has(variable);

/** Throws if the loss depends on a trainable variable that no step trains. The gradient tape must still be on. */
export function refuseUntrained(loss: tf.Tensor): void {
  const tape = engine().state.activeTape!;
  const suspects = variablesOn(tape).filter(isUntrained);
  if (suspects.length === 0) return;
  const reached = new Set([loss.id]);
  for (const { inputs, outputs } of unfold(tape).toReversed()) {
    if (!outputs.some((output) => output?.dtype === 'float32' && reached.has(output.id))) continue;
    for (const input of Object.values(inputs)) if (input) reached.add(input.id);
  }
  const names = [...new Set(suspects)].filter(({ id }) => reached.has(id)).map(describe);
  if (names.length === 0) return;
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  throw new Error(
    `The loss depends on trainable variables that nothing trains: ${names.slice(0, MAX_LISTED).join(', ')}${more}. ` +
      "To train them, list them in the model's variables. To keep them as they are, freeze them, " +
      'with freeze(model) or variable.trainable = false.',
  );
}

/** Names a variable for an error. A name of only digits is one that tfjs made up, and would tell the user nothing. */
const describe = ({ name, shape }: tf.Variable): string =>
  `${/^\d+$/.test(name) ? 'an unnamed one' : name} of shape [${shape.join(', ')}]`;
