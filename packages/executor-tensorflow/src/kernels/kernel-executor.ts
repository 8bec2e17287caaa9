import { optimize, type Elements, type Executor, type Graph, type Program, type Stored, type Type } from '@x/graph';
import { TensorFlowExecutor } from '../running/executor.ts';
import { KernelProgram, type Shared } from './kernel-program.ts';
import { loadKernelLibrary } from './library.ts';
import { Memory, StoredMemory } from './memory.ts';
import { hasKernel } from './plan-graph.ts';

/**
 * Runs graphs on the CPU with kernels of our own, in one call and in memory that is planned once. The few ops that have
 * no kernel go to TensorFlow. The bits depend on the number of threads and on the instruction set, and on nothing else.
 */
export class KernelExecutor implements Executor {
  readonly #shared: Shared;

  /** `file` is a library that set-up compiled. */
  constructor(file: string, threads: number) {
    const library = loadKernelLibrary(file);
    let tensorflow: Executor | undefined;
    let workspace: Memory | undefined;
    this.#shared = {
      library,
      threads,
      tensorflow: () => (tensorflow ??= new TensorFlowExecutor()),
      workspace(size) {
        if (workspace && workspace.size < size) this.forgetWorkspace(workspace.size);
        return (workspace ??= new Memory(library, size)).address;
      },
      forgetWorkspace(size) {
        if (workspace?.size !== size) return;
        workspace.dispose();
        workspace = undefined;
      },
    };
  }

  store(type: Type, elements: Elements): Stored {
    const stored = new StoredMemory(this.#shared.library, type);
    stored.write(elements);
    return stored;
  }

  /** The graph after our passes, as it is planned. */
  optimize(graph: Graph): Graph {
    return optimize(graph, (op) => hasKernel(op, this.#shared.library.elementwise));
  }

  prepare(graph: Graph): Program {
    return new KernelProgram(this.optimize(graph), this.#shared);
  }
}
