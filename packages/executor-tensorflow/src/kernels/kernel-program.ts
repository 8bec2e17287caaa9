import { valueTypes, type Elements, type Executor, type Graph, type Program, type Stored, type Type } from '@x/graph';
import { runCheckOf, sizeInMemory, type RunCheck } from '../library/sizes.ts';
import type { KernelLibrary } from './library.ts';
import { BYTES, Memory, readElements, writeElements, type StoredMemory } from './memory.ts';
import { planGraph } from './plan-graph.ts';
import { Constants } from './planning/constants.ts';
import { aligned, CONSTANTS, WORKSPACE } from './planning/place-buffers.ts';
import { textOf, type Step } from './planning/steps.ts';
import type { View } from './planning/views.ts';

/** What the programs of one executor share. */
export interface Shared {
  library: KernelLibrary;
  threads: number;
  /** For the nodes that have no kernel. */
  tensorflow(): Executor;
  /** The address of at least so many elements, which hold nothing from one run to the next. */
  workspace(size: number): number;
  forgetWorkspace(size: number): void;
}

/** A node that TensorFlow runs, before the kernels' step number `before`. */
interface Detour {
  before: number;
  graph: Graph;
  program: Program;
  places: { base: number; offset: number }[];
}

export class KernelProgram implements Program {
  readonly #shared: Shared;
  readonly #check: RunCheck;
  readonly #inputs: number[];
  readonly #outputs: Type[];
  readonly #constants: Memory;
  readonly #failures: Step['failure'][] = [];
  readonly #detours: Detour[] = [];
  /** Where each input and output lies in the workspace, behind what the steps use, and last where they end. */
  readonly #offsets: number[];
  readonly #addresses: number[] = [];
  readonly #bases: BigUint64Array;
  readonly #fault = new Int32Array(1);
  #handle: number;

  constructor(graph: Graph, shared: Shared) {
    const { library, threads } = (this.#shared = shared);
    this.#check = runCheckOf(graph);
    const constants = new Constants();
    const { steps, workspace } = planGraph(graph, { threads, elementwise: library.elementwise, constants });
    this.#handle = library.load(textOf(steps.filter(({ foreign }) => !foreign)));
    if (!this.#handle) throw new RangeError('The kernels have no room for the code of more shapes.');
    for (const { foreign, failure, words } of steps) {
      if (!foreign) this.#failures.push(failure);
      else {
        const places = (words as View[]).map(({ buffer, offset }) => ({
          base: buffer.base!,
          offset: buffer.offset + offset,
        }));
        const program = shared.tensorflow().prepare(foreign);
        this.#detours.push({ before: this.#failures.length, graph: foreign, program, places });
      }
    }

    const types = valueTypes(graph);
    this.#inputs = graph.inputs.map(sizeInMemory);
    this.#outputs = graph.outputs.map((output) => types[output]!);
    this.#offsets = [workspace];
    for (const size of [...this.#inputs, ...this.#outputs.map(sizeInMemory)])
      this.#offsets.push(this.#offsets.at(-1)! + aligned(size));
    this.#bases = new BigUint64Array(CONSTANTS + this.#offsets.length + graph.state.length);
    const { block } = constants;
    this.#constants = new Memory(library, block.length);
    writeElements(library, this.#constants.address, block.length, block);
  }

  run(inputs: readonly Elements[], state: readonly Stored[]): Elements[] {
    this.#check(inputs, state);
    const { library } = this.#shared;
    const offsets = this.#offsets;
    const workspace = this.#shared.workspace(offsets.at(-1)!);
    this.#place(WORKSPACE, workspace);
    this.#place(CONSTANTS, this.#constants.address);
    let base = CONSTANTS + 1;
    this.#inputs.forEach((size, i) =>
      writeElements(library, this.#place(base++, workspace + offsets[i]! * BYTES), size, inputs[i]!),
    );
    for (const entry of state) this.#place(base++, (entry as StoredMemory).address);
    const outputs = this.#outputs.map((_, i) =>
      this.#place(base++, workspace + offsets[this.#inputs.length + i]! * BYTES),
    );

    let done = 0;
    for (const detour of this.#detours) {
      this.#runSteps(done, (done = detour.before));
      this.#takeDetour(detour);
    }
    this.#runSteps(done, this.#failures.length);
    return outputs.map((address, index) => readElements(library, address, this.#outputs[index]!));
  }

  dispose(): void {
    this.#shared.library.unload(this.#handle);
    this.#handle = 0;
    this.#constants.dispose();
    for (const { program } of this.#detours.splice(0)) program.dispose();
    this.#shared.forgetWorkspace(this.#offsets.at(-1)!);
  }

  /** Making a BigInt is slow, and most addresses stay as they were. */
  #place(base: number, address: number): number {
    if (this.#addresses[base] !== address) this.#bases[base] = BigInt((this.#addresses[base] = address));
    return address;
  }

  #runSteps(first: number, end: number): void {
    const reached = this.#shared.library.run(this.#handle, first, end, this.#bases, this.#fault);
    if (reached < end) throw this.#failures[reached]!(this.#fault[0]!);
  }

  #takeDetour({ graph, program, places }: Detour): void {
    const { library } = this.#shared;
    const addresses = places.map(({ base, offset }) => this.#addresses[base]! + offset * BYTES);
    const outputs = program.run(
      graph.inputs.map((type) => readElements(library, addresses.shift()!, type)),
      [],
    );
    for (const elements of outputs) writeElements(library, addresses.shift()!, elements.length, elements);
  }
}
