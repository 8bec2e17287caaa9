/** What the kernels were compiled for. */
export type InstructionSet = 'avx512' | 'avx2' | 'neon' | 'wasm';

/** The threads of one executor. */
export interface Pool {
  readonly threads: number;
  /** Runs the plan at an address, with the bases at another. Gives 0, or the number of the failure. */
  run(plan: number, bases: number, scratch: number, scratchSize: number): number;
  /** The value at fault in the last run that failed. */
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
  /** Gives 0 if there is no memory. */
  allocate(bytes: number): number;
  release(address: number): void;
  write(address: number, from: ArrayBufferView): void;
  read(to: ArrayBufferView, address: number): void;
  /** Where a typed array lies. WebAssembly cannot reach those. */
  addressOf?(array: ArrayBufferView): number;
  openPool(threads: number): Pool;
}
