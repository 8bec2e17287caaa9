import {
  allocate,
  sameShape,
  valueTypes,
  type Elements,
  type Graph,
  type Program,
  type Stored,
  type Type,
} from '@x/graph';
import type { Compile } from './compiler.ts';
import { explainingMemory } from './out-of-memory.ts';
import { guard, type Guarded } from './passes/guard.ts';
import { split, type Stage } from './passes/split.ts';
import type { Pointer } from './pjrt/api.ts';
import type { Device } from './pjrt/device.ts';
import { writeModule } from './stablehlo/module.ts';
import type { Precision } from './stablehlo/writer.ts';
import { bytesOf, StoredBuffer, upload } from './stored.ts';

export class XlaProgram implements Program {
  readonly #device: Device;
  readonly #graph: Graph;
  readonly #errors: Guarded['errors'];
  readonly #front: Stage;
  readonly #back: Stage;
  /** A stage that gives nothing has none. */
  readonly #executables = new Map<Stage, Pointer>();
  readonly #needs: Record<string, number>;
  readonly #outputTypes: Type[];
  #hasRun = false;
  #isDisposed = false;

  constructor(graph: Graph, device: Device, compile: Compile, precision: Precision) {
    this.#device = device;
    ({ graph: this.#graph, errors: this.#errors } = guard(graph));
    ({ front: this.#front, back: this.#back } = split(this.#graph));
    const types = valueTypes(this.#graph);
    const total = (some: readonly Type[]): number => some.reduce((sum, type) => sum + bytesOf(type), 0);
    this.#outputTypes = this.#graph.outputs.map((output) => types[output]!);
    this.#needs = {
      'the weights and the optimizer': total(graph.state),
      'a batch and its activations': total([...graph.inputs, ...this.#front.results.map((number) => types[number]!)]),
    };
    try {
      for (const stage of [this.#front, this.#back].filter(({ results }) => results.length > 0)) {
        const text = writeModule(stage, types, precision);
        this.#executables.set(
          stage,
          explainingMemory(device, this.#needs, () => compile(text)),
        );
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  run(inputs: readonly Elements[], state: readonly Stored[]): Elements[] {
    if (this.#isDisposed) throw new Error('The program is disposed.');
    this.#checkArguments(inputs, state);
    const outputs = explainingMemory(this.#device, this.#needs, () => this.#execute(inputs, state));
    this.#hasRun = true;
    const [failed, index] = this.#errors.length > 0 ? outputs.pop()! : [];
    if (failed) throw this.#errors[failed - 1]!(index!);
    return outputs;
  }

  dispose(): void {
    for (const executable of this.#executables.values()) this.#device.unload(executable);
    this.#executables.clear();
    this.#isDisposed = true;
  }

  #execute(inputs: readonly Elements[], state: readonly StoredBuffer[]): Elements[] {
    const device = this.#device;
    const temporaries: Pointer[] = [];
    try {
      inputs.forEach((elements, at) => temporaries.push(upload(device, this.#graph.inputs[at]!, elements)));
      const buffers = new Map([...temporaries, ...state.map(({ buffer }) => buffer)].entries());
      const launch = (stage: Stage): Pointer[] => {
        const executable = this.#executables.get(stage);
        return executable
          ? device.launch(
              executable,
              stage.args.map((arg) => buffers.get(arg)!),
              stage.results.length,
            )
          : [];
      };

      const results = launch(this.#front);
      temporaries.push(...results);
      // Memory runs out on the first run, if at all. That must show in this step, and before the state is donated.
      if (!this.#hasRun) device.finish();
      this.#front.results.forEach((number, at) => buffers.has(number) || buffers.set(number, results[at]!));

      const outputs = this.#outputTypes.map(allocate);
      device.download(results, outputs, () => {
        launch(this.#back).forEach((buffer, at) => (state[this.#back.donated[at]! - inputs.length]!.buffer = buffer));
      });
      if (!this.#hasRun) device.finish();
      return outputs;
    } finally {
      for (const buffer of temporaries) device.free(buffer);
    }
  }

  #checkArguments(inputs: readonly Elements[], state: readonly Stored[]): asserts state is readonly StoredBuffer[] {
    const graph = this.#graph;
    if (inputs.length !== graph.inputs.length || state.length !== graph.state.length)
      throw new RangeError(`The graph takes ${graph.inputs.length} inputs and ${graph.state.length} entries of state.`);
    graph.state.forEach(({ dtype, shape }, at) => {
      const entry = state[at];
      if (!(entry instanceof StoredBuffer) || entry.device !== this.#device)
        throw new TypeError(`Entry ${at} of the state was stored by another executor.`);
      if (entry.type.dtype !== dtype || !sameShape(entry.type.shape, shape))
        throw new RangeError(`Entry ${at} of the state must be ${dtype}[${shape}].`);
    });
  }
}
