import { sizeOf, type Elements, type Graph, type Stored, type Type } from '@x/graph';

// Native code trusts the sizes that it is given, so they are checked here first.

/** A complex number takes two elements of memory. */
export const sizeInMemory = ({ dtype, shape }: Type): number => sizeOf(shape) * (dtype === 'complex64' ? 2 : 1);

export function checkLength(elements: Elements, size: number): void {
  if (elements.length !== size) throw new RangeError(`There are ${elements.length} elements for ${size} places.`);
}

export type RunCheck = (inputs: readonly Elements[], state: readonly (Stored & { size?: number })[]) => void;

/** Gives a function that throws unless a run has all of the graph's inputs, and state of the right sizes. */
export function runCheckOf(graph: Graph): RunCheck {
  const count = graph.inputs.length;
  const sizes = graph.state.map(sizeInMemory);
  return (inputs, state) => {
    if (inputs.length !== count || state.length !== sizes.length) {
      throw new RangeError(
        `The graph takes ${count} inputs and ${sizes.length} entries of state, not ${inputs.length} and ${state.length}.`,
      );
    }
    for (let index = 0; index < sizes.length; index++) {
      if (state[index]!.size === sizes[index]) continue;
      throw new RangeError(`The state ${index} must have ${sizes[index]} elements, and come from this executor.`);
    }
  };
}
