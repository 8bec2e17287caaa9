import { valueTypes, type Elements, type Graph } from '@x/graph';
import { encode } from '../instructions/encode.ts';
import type { KernelLibrary, Pool } from '../library/library.ts';
import type { Machine } from '../lowering/lowering.ts';
import type { FittedPlan } from '../plan-to-fit.ts';
import { alignedBytes, CONSTANTS, WORKSPACE } from '../planning/place-buffers.ts';
import { Memory } from './memory.ts';
import { Ports } from './ports.ts';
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

/** Holds a plan in the kernels' memory: the table of base pointers, the constants and the instructions. */
export class LoadedPlan {
  readonly #shared: Shared;
  readonly #memory: Memory;
  readonly #instructionsAt: number;
  readonly #failures: FittedPlan['failures'];
  readonly #scratch: number;
  readonly #scratchAt: number;
  readonly #inputs: Ports;
  readonly #outputs: Ports;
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
    const types = valueTypes(graph);
    this.#inputs = new Ports(library, graph.inputs, this.#scratchAt + pool.threads * 4 * this.#scratch);
    this.#outputs = new Ports(
      library,
      graph.outputs.map((output) => types[output]!),
      this.#inputs.end,
    );
    this.#workspaceBytes = this.#outputs.end;
    this.#addresses = new Float64Array(CONSTANTS + 1 + graph.inputs.length + graph.state.length + graph.outputs.length);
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
    const outputs = this.#outputs.takeArrays(this.#shared.spares);
    let base = CONSTANTS + 1;
    inputs.forEach((input, index) => this.#place(base++, this.#inputs.addressOf(index, input, workspace)));
    for (const { address } of state) this.#place(base++, address);
    outputs.forEach((output, index) => this.#place(base++, this.#outputs.addressOf(index, output, workspace)));
    this.#inputs.write(inputs, workspace);
    if (this.#haveBasesMoved) library.write(start, this.#bases);
    this.#haveBasesMoved = false;

    const failure = pool.run(start + this.#instructionsAt, start, workspace + this.#scratchAt, this.#scratch);
    if (failure) throw this.#failures[failure - 1]!(pool.fault());
    return this.#outputs.read(outputs, workspace);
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
