import type { Elements, Graph, Program, Stored } from '@x/graph';
import { sizeInMemory, type ElementType } from '../memory/views.ts';
import { planToFit } from '../plan-to-fit.ts';
import { LoadedPlan, type Shared } from './loaded-plan.ts';
import { checkLength } from './memory.ts';
import { StoredMemory } from './stored.ts';

/** A program is planned at its first run, since the plan depends on which state tensors are stored in 16 bits. */
export class CpuProgram implements Program {
  readonly #graph: Graph;
  readonly #shared: Shared;
  readonly #inputSizes: number[];
  readonly #stateSizes: number[];
  #plan: LoadedPlan | undefined;
  #plannedFor: ElementType[] = [];
  #isDisposed = false;

  constructor(graph: Graph, shared: Shared) {
    this.#graph = graph;
    this.#shared = shared;
    this.#inputSizes = graph.inputs.map(sizeInMemory);
    this.#stateSizes = graph.state.map(sizeInMemory);
  }

  run(inputs: readonly Elements[], state: readonly Stored[]): Elements[] {
    this.#check(inputs, state);
    if (!this.#plan || state.some(({ elementType }, index) => elementType !== this.#plannedFor[index]))
      this.#replan(state);
    return this.#plan!.run(inputs, state);
  }

  dispose(): void {
    this.#plan?.dispose();
    this.#plan = undefined;
    this.#isDisposed = true;
  }

  #replan(state: readonly StoredMemory[]): void {
    const { updates, inputs } = this.#graph;
    state.forEach((entry, index) => updates[index] !== inputs.length + index && entry.makeWritable());
    const types = state.map(({ elementType }) => elementType);
    const stateBytes = state.reduce((sum, { bytes }) => sum + bytes, 0);
    const { machine, memoryLimit } = this.#shared;
    const plan = planToFit(this.#graph, { machine, stateTypes: types, stateBytes, memoryLimit });
    const loaded = new LoadedPlan(this.#graph, plan, this.#shared);
    this.#plan?.dispose();
    [this.#plan, this.#plannedFor] = [loaded, types];
  }

  #check(inputs: readonly Elements[], state: readonly Stored[]): asserts state is StoredMemory[] {
    if (this.#isDisposed) throw new Error('The program is disposed.');
    const [inputSizes, stateSizes] = [this.#inputSizes, this.#stateSizes];
    if (inputs.length !== inputSizes.length || state.length !== stateSizes.length) {
      throw new RangeError(
        `The graph takes ${inputSizes.length} inputs and ${stateSizes.length} entries of state, not ${inputs.length} and ${state.length}.`,
      );
    }
    inputs.forEach((elements, index) => {
      checkLength(elements, inputSizes[index]!);
      if (elements.BYTES_PER_ELEMENT !== 4 && this.#graph.inputs[index]!.dtype !== 'bool')
        throw new TypeError(`The input ${index} must have elements of four bytes.`);
    });
    state.forEach((entry, index) => {
      if (entry instanceof StoredMemory && entry.library === this.#shared.library && entry.size === stateSizes[index])
        return;
      throw new RangeError(`The state ${index} must have ${stateSizes[index]} elements, and come from this executor.`);
    });
  }
}
