import { optimize, type Elements, type Executor, type Graph, type Program, type Stored, type Type } from '@x/graph';
import { checkOptionNames } from '@x/options';
import { loadNative } from '#platform/library/host';
import { LIMITS } from './instructions/description.ts';
import type { InstructionSet, KernelLibrary } from './library/library.ts';
import { loadWasm } from './library/wasm.ts';
import { fuseLastProduct } from './passes/fuse-last-product.ts';
import { hasKernel } from './plan-graph.ts';
import type { Shared } from './running/loaded-plan.ts';
import { CpuProgram } from './running/program.ts';
import { SpareArrays } from './running/spare-arrays.ts';
import { StoredMemory } from './running/stored.ts';
import { Workspace } from './running/workspace.ts';

const WIDTHS: Record<InstructionSet, number> = { avx512: 16, avx2: 8, neon: 4, wasm: 4 };

/** The options of `CpuExecutor.start`. */
export interface CpuOptions {
  /** How many threads compute one op, up to 256. Default 1. A page that may not share memory always has one. */
  threads?: number;
  /** Forces the kernels to use this instruction set. By default they use the best that the machine has. */
  instructionSet?: InstructionSet | undefined;
  /**
   * With `bfloat16`, large matrix products round their factors to bfloat16, which needs AVX-512 with BF16. Sums,
   * weights and all other values stay float32.
   */
  precision?: 'float32' | 'bfloat16' | undefined;
  /**
   * The bytes that one step may use. A step that needs more recomputes some values, or is refused. Default: no limit.
   */
  memoryLimit?: number | undefined;
}

/**
 * Runs graphs on the CPU with our own kernels. Results are the same, bit for bit, for the same number of threads and
 * the same instruction set.
 */
export class CpuExecutor implements Executor {
  readonly instructionSet: InstructionSet;
  readonly threads: number;
  /** Says why the executor fell back to WebAssembly, if the native kernels could not be loaded. */
  readonly whyNotNative: string | undefined;
  readonly #shared: Shared;
  #isDisposed = false;

  /** Loads the native kernels, and falls back to WebAssembly if they cannot be loaded. */
  static async start(options: CpuOptions = {}): Promise<CpuExecutor> {
    checkOptionNames('CpuExecutor', options, ['threads', 'instructionSet', 'precision', 'memoryLimit']);
    const { threads = 1, instructionSet } = options;
    if (!Number.isInteger(threads) || threads < 1 || threads > LIMITS.MAX_THREADS)
      throw new RangeError(`threads must be a whole number from 1 to ${LIMITS.MAX_THREADS}, not ${threads}.`);
    let native: KernelLibrary | undefined;
    let whyNotNative: string | undefined;
    try {
      if (instructionSet !== 'wasm') native = loadNative?.(instructionSet);
    } catch (error) {
      whyNotNative = (error as Error).message;
    }
    if (!native && (instructionSet ?? 'wasm') !== 'wasm')
      throw new RangeError(
        `The ${instructionSet} kernels cannot be used: ${whyNotNative ?? 'a page has only WebAssembly'}.`,
      );
    return new CpuExecutor(native ?? (await loadWasm()), { ...options, threads }, whyNotNative);
  }

  private constructor(library: KernelLibrary, options: CpuOptions & { threads: number }, whyNotNative?: string) {
    const { precision = 'float32' } = options;
    if (precision !== 'float32' && precision !== 'bfloat16')
      throw new RangeError(`precision must be float32 or bfloat16, not ${precision}.`);
    const roundsFactors = precision === 'bfloat16';
    if (roundsFactors && !library.hasBFloat16)
      throw new RangeError(
        `precision 'bfloat16' takes a processor with AVX-512 BF16, which the ${library.instructionSet} kernels do not have here.`,
      );
    const pool = library.openPool(options.threads);
    const machine = { threads: pool.threads, width: WIDTHS[library.instructionSet], roundsFactors };
    const memoryLimit = Math.min(options.memoryLimit ?? Infinity, library.memoryLimit);
    this.#shared = {
      library,
      pool,
      machine,
      workspace: new Workspace(library),
      spares: new SpareArrays(),
      memoryLimit,
    };
    this.instructionSet = library.instructionSet;
    this.threads = pool.threads;
    this.whyNotNative = whyNotNative;
  }

  store(type: Type, elements: Elements): Stored {
    return new StoredMemory(this.#shared.library, type, elements);
  }

  /** Returns the graph after the optimization passes, which is the graph that `prepare` plans. */
  optimize(graph: Graph): Graph {
    return fuseLastProduct(optimize(graph, hasKernel));
  }

  prepare(graph: Graph): Program {
    return new CpuProgram(this.optimize(graph), this.#shared);
  }

  /** Takes back an output array that the caller no longer needs, so that a later run can reuse the memory. */
  recycle(output: Elements): void {
    this.#shared.spares.add(output);
  }

  /** Stops the threads and frees the workspace. Programs can then no longer run, but stored state can still be read. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#shared.workspace.release();
    this.#shared.pool.close();
    this.#shared.pool = { ...this.#shared.pool, run: refuseToRun };
  }
}

function refuseToRun(): never {
  throw new Error('The executor is disposed.');
}
