/** What the kernels were compiled for. */
export type InstructionSet = 'avx512' | 'avx2' | 'neon' | 'wasm';

/** The threads of one executor. */
export interface Pool {
  readonly threads: number;
  /**
   * Runs the encoded plan at `plan` with the base pointers at `bases`. Returns 0, or the number of the failed check.
   */
  run(plan: number, bases: number, scratch: number, scratchSize: number): number;
  /** Returns the offending number, such as an index out of range, if a check failed in the last run. */
  fault(): number;
  close(): void;
}

/** The functions of kernels/kernels.cc, native or in WebAssembly. Addresses travel as numbers. */
export interface KernelLibrary {
  readonly instructionSet: InstructionSet;
  /** Whether the processor multiplies in bfloat16. */
  readonly hasBFloat16: boolean;
  /** How many bytes the kernels can address. */
  readonly memoryLimit: number;
  /** Returns the address of new memory, or 0 if there is not enough. */
  allocate(bytes: number): number;
  release(address: number): void;
  write(address: number, from: ArrayBufferView): void;
  read(to: ArrayBufferView, address: number): void;
  /** Returns a typed array's address. WebAssembly lacks this method, as it cannot reach memory outside its own. */
  addressOf?(array: ArrayBufferView): number;
  openPool(threads: number): Pool;
}
