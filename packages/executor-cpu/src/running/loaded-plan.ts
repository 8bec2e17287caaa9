import { valueTypes, type Elements, type Graph, type Type } from '@x/graph';
import { encode } from '../instructions/encode.ts';
import type { KernelLibrary, Pool } from '../library/library.ts';
import type { Machine } from '../lowering/lowering.ts';
import { sizeInMemory } from '../memory/views.ts';
import type { FittedPlan } from '../plan-to-fit.ts';
import { alignedBytes, CONSTANTS, WORKSPACE } from '../planning/place-buffers.ts';
import { asElements, Memory, writeElements } from './memory.ts';
import type { SpareArrays } from './spare-arrays.ts';
import type { StoredMemory } from './stored.ts';
import type { Workspace } from './workspace.ts';

/** What the programs of one executor share. */
export interface Shared {
  library: KernelLibrary;
  pool: Pool;
  machine: Machine;
  workspace: Workspace;
  spares: SpareArrays;
  memoryLimit: number;
}

/** Native kernels use an input or output of at least this size directly in its typed array. Smaller ones are copied. */
const MIN_SIZE_IN_PLACE = 4096;

/**
 * A port is an input or an output. It has an offset in the workspace, unless the kernels use its typed array directly.
 */
interface Port {
  type: Type;
  base: number;
  offset: number | undefined;
}

/** Holds a plan in the kernels' memory: the table of base pointers, the constants and the instructions. */
export class LoadedPlan {
  readonly #shared: Shared;
  readonly #memory: Memory;
  readonly #instructionsAt: number;
  readonly #failures: FittedPlan['failures'];
  readonly #scratch: number;
  readonly #scratchAt: number;
  readonly #inputs: Port[];
  readonly #outputs: Port[];
  readonly #workspaceBytes: number;
  readonly #addresses: Float64Array;
  /** This holds `#addresses` as the kernels read them, with two 32-bit halves for each. */
  readonly #bases: Uint32Array;
  #haveBasesMoved = false;

  constructor(graph: Graph, plan: FittedPlan, shared: Shared) {
    const { library, pool } = (this.#shared = shared);
    this.#failures = plan.failures;
    this.#scratch = alignedBytes(plan.scratch) / 4;
    this.#scratchAt = plan.workspaceBytes;
    let end = this.#scratchAt + pool.threads * 4 * this.#scratch;
    const portOf = (type: Type, base: number): Port => {
      const size = sizeInMemory(type);
      if (library.addressOf && size >= MIN_SIZE_IN_PLACE && type.dtype !== 'bool')
        return { type, base, offset: undefined };
      return { type, base, offset: (end += alignedBytes(size)) - alignedBytes(size) };
    };
    const [types, firstOutput] = [valueTypes(graph), CONSTANTS + 1 + graph.inputs.length + graph.state.length];
    this.#inputs = graph.inputs.map((type, index) => portOf(type, CONSTANTS + 1 + index));
    this.#outputs = graph.outputs.map((output, index) => portOf(types[output]!, firstOutput + index));
    this.#workspaceBytes = end;
    this.#addresses = new Float64Array(firstOutput + graph.outputs.length);
    this.#bases = new Uint32Array(2 * this.#addresses.length);

    const instructions = encode(plan.steps);
    const constantsAt = alignedBytes(this.#bases.length);
    this.#instructionsAt = constantsAt + alignedBytes(plan.constants.length);
    this.#memory = new Memory(library, this.#instructionsAt + instructions.byteLength);
    library.write(this.#place(CONSTANTS, this.#memory.address + constantsAt), plan.constants);
    library.write(this.#memory.address + this.#instructionsAt, instructions);
  }

  run(inputs: readonly Elements[], state: readonly StoredMemory[]): Elements[] {
    const { library, pool } = this.#shared;
    const start = this.#memory.address;
    const workspace = this.#place(WORKSPACE, this.#shared.workspace.reserve(this.#workspaceBytes));
    this.#inputs.forEach(({ base, offset }, index) => {
      if (offset === undefined) this.#place(base, library.addressOf!(inputs[index]!));
      else writeElements(library, this.#place(base, workspace + offset), inputs[index]!);
    });
    const firstState = CONSTANTS + 1 + inputs.length;
    for (let index = 0; index < state.length; index++) this.#place(firstState + index, state[index]!.address);
    const outputs = this.#outputs.map(({ type, base, offset }) => {
      const words = this.#shared.spares.take(type);
      this.#place(base, offset === undefined ? library.addressOf!(words) : workspace + offset);
      return words;
    });
    if (this.#haveBasesMoved) library.write(start, this.#bases);
    this.#haveBasesMoved = false;

    const failure = pool.run(start + this.#instructionsAt, start, workspace + this.#scratchAt, this.#scratch);
    if (failure) throw this.#failures[failure - 1]!(pool.fault());
    return this.#outputs.map(({ type, offset }, index) => {
      if (offset !== undefined) library.read(outputs[index]!, workspace + offset);
      return asElements(outputs[index]!, type);
    });
  }

  dispose(): void {
    this.#memory.dispose();
    this.#shared.workspace.release(this.#workspaceBytes);
  }

  #place(base: number, address: number): number {
    if (this.#addresses[base] === address) return address;
    this.#addresses[base] = this.#bases[2 * base] = address;
    this.#bases[2 * base + 1] = address / 2 ** 32;
    this.#haveBasesMoved = true;
    return address;
  }
}
