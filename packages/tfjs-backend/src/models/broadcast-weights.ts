import { getCommunicator } from '@x/distributed';
import { toNdArray } from '../data/convert.ts';
import type { Weights } from './model.ts';
import { namedVariables } from './named-variables.ts';
import { assignArray } from './variable-state.ts';

/** Gives every rank the weights of rank zero, batch-norm statistics included. All ranks must call it. */
export function broadcastWeights(weights: Weights): void {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return;
  const variables = [...namedVariables(weights)];
  const layouts = communicator.allGather(variables.map(([name, { shape }]) => `${name}[${shape}]`).join());
  const odd = layouts.findIndex((layout) => layout !== layouts[0]);
  if (odd >= 0) throw new Error(`Rank ${odd} has another model than rank 0. Build the same model on every rank.`);
  for (const [, variable] of variables) {
    const array = toNdArray(variable);
    communicator.broadcast(array.data);
    if (communicator.rank > 0) assignArray(variable, array);
  }
}
