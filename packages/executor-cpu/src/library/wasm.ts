import { canShareMemory, startWorker, wasmBytes } from '#platform/library/host';
import { checkLayout } from '../instructions/layout.ts';
import type { KernelLibrary, Pool } from './library.ts';

const PAGE_BYTES = 2 ** 16;
/** The first pages must hold the module's data and the main thread's stack. */
const INITIAL_PAGES = 32;
/** A shared memory reserves its maximum at once, which a phone may refuse, so these maxima are tried in turn. */
const MAX_PAGES = [2 ** 16 - 1, 2 ** 14, 2 ** 12];
const STACK_BYTES = 2 ** 17;

interface Exports {
  x_layout(): number;
  x_allocate(bytes: number): number;
  x_release(address: number): void;
  x_open(threads: number): number;
  x_run(pool: number, plan: number, bases: number, scratch: number, scratchSize: number): number;
  x_fault(pool: number): number;
}

interface Memory {
  readonly buffer: ArrayBufferLike;
}

/** Node's types lack this global. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number | undefined; shared: boolean }) => Memory;
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: object): Promise<{ exports: Exports }>;
};

/**
 * Each worker runs this code, which starts another instance on the same memory, with its own stack. The code is a
 * string so that no bundler changes it.
 */
const SERVE = `({ module, memory, stack, pool, thread }) => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  exports.__stack_pointer.value = stack;
  exports.x_serve(pool, thread);
}`;

function newMemory([maximum, ...smaller] = MAX_PAGES): { memory: Memory; maxBytes: number } {
  try {
    const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    return { memory, maxBytes: maximum! * PAGE_BYTES };
  } catch (error) {
    if (smaller.length === 0) throw error;
    return newMemory(smaller);
  }
}

const bytesIn = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Starts the kernels in WebAssembly, on a memory of their own. */
export async function loadWasm(): Promise<KernelLibrary> {
  const module = await WebAssembly.compile(await wasmBytes());
  const { memory, maxBytes } = newMemory();
  const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
  checkLayout(exports.x_layout());
  let heap = new Uint8Array(memory.buffer);

  function allocate(bytes: number): number {
    const address = bytes < maxBytes ? exports.x_allocate(bytes) >>> 0 : 0;
    if (address + bytes > heap.length) heap = new Uint8Array(memory.buffer);
    return address;
  }

  function openPool(asked: number): Pool {
    const threads = canShareMemory() ? asked : 1;
    const [pool, stacks] = [exports.x_open(threads), allocate((threads - 1) * STACK_BYTES)];
    if (!pool || (threads > 1 && !stacks)) throw new RangeError(`There is no memory for ${threads} threads.`);
    // Nothing waits for the workers to start, since the calling thread does the work of any worker that is late.
    const stops = Array.from({ length: threads - 1 }, (_, index) =>
      startWorker(SERVE, { module, memory, stack: stacks + (index + 1) * STACK_BYTES, pool, thread: index + 1 }),
    );
    return {
      threads,
      run: (plan, bases, scratch, scratchSize) => exports.x_run(pool, plan, bases, scratch, scratchSize),
      fault: () => exports.x_fault(pool),
      close: () => stops.forEach((stop) => stop()),
    };
  }

  return {
    instructionSet: 'wasm',
    hasBFloat16: false,
    memoryLimit: maxBytes,
    allocate,
    release: (address) => exports.x_release(address),
    write: (address, from) => heap.set(bytesIn(from), address),
    read: (to, address) => bytesIn(to).set(heap.subarray(address, address + to.byteLength)),
    openPool,
  };
}
