import type { Type } from '@x/graph';
import { recordGraph, type RecordedGraph } from '@x/tfjs-backend/internal';
import type { Signature } from './signature.ts';

/** A model's graph at one size of its inputs. */
export interface Recorded extends RecordedGraph {
  shapes: number[][];
  outputs: string[];
  outputTypes: Type[];
}

export function record({ inputs, run }: Signature, shapes: number[][]): Recorded {
  let [outputs, outputTypes]: [string[], Type[]] = [[], []];
  const types = inputs.map(({ dtype }, place) => ({ dtype, shape: shapes[place]! }));
  const recorded = recordGraph(types, (x) => {
    const results = run(x);
    outputs = results.map(([name]) => name);
    outputTypes = results.map(([, { dtype, shape }]) => ({ dtype, shape }) as Type);
    return results.map(([, tensor]) => tensor);
  });
  return { ...recorded, shapes, outputs, outputTypes };
}

/** Gives nothing at sizes that the model refuses. */
export type Attempt = (shapes: number[][]) => Recorded | undefined;

export const tryToRecord =
  (signature: Signature, onFailure?: (error: unknown) => void): Attempt =>
  (shapes) => {
    try {
      return record(signature, shapes);
    } catch (error) {
      onFailure?.(error);
      return undefined;
    }
  };
