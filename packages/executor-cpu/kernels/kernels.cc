// The kernels run a plan that src/plan-graph.ts has made. This one source builds both natively and for WebAssembly.
//
// A plan is a list of instructions, laid out as the structs of instructions.h, which the build generates from
// src/instructions/description.ts. Each struct has an overload of `run`, which is its kernel. An operand's address is
// an offset from a base: a pointer to the workspace, the constants, or one input, state tensor or output. A kernel
// splits its work into a fixed share for each thread, and each thread has its own scratch memory. No kernel allocates
// or throws, so the kernels need no C++ library.
//
// For y = relu(x · w + bias), JavaScript calls `x_run` once, with a plan of two instructions. `MatMul` (mat-mul.h)
// writes x · w + bias to the workspace. `Loop` (loop.h) reads that result in blocks of 512 elements, applies `relu`,
// and writes y.
//
// target.h holds the main differences between processors, and system.h those between operating systems. This file
// exports the functions that src/library calls.
#include "program.h"

/** Returns null if there is not enough memory. */
EXPORT void* x_allocate(size_t bytes) { return allocateAligned(bytes + (bytes == 0)); }

EXPORT void x_release(void* memory) { releaseAligned(memory); }

EXPORT void x_copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) memcpy(to, from, bytes);
}

/** Returns a typed array's address to JavaScript, so that a plan can read or write the array without a copy. */
EXPORT void* x_address(void* array) { return array; }

/** Makes a thread pool, in which the calling thread counts as one. Returns null if there is not enough memory. */
EXPORT Pool* x_open(int threads) {
  Pool* const pool = static_cast<Pool*>(allocateAligned(sizeof(Pool)));
  if (pool) pool->open(threads);
  return pool;
}

EXPORT void x_close(Pool* pool) { pool->close(), releaseAligned(pool); }

/** Runs a plan. Returns 0, or the `failure` number of the instruction that failed. */
EXPORT int x_run(Pool* pool, const List<Instruction>* plan, const Base* bases, float* scratch, int scratchSize) {
  const FlushDenormals mode;
  Context context{bases, pool, scratch, scratchSize};
  run(*plan, context);
  pool->fault = context.fault;
  return int(context.failure);
}

/** Returns the value that failed a check in the last run. */
EXPORT int x_fault(const Pool* pool) { return pool->fault; }

#ifdef __wasm__
/** WebAssembly cannot start threads, so JavaScript starts workers, and each worker calls this function. */
EXPORT void x_serve(Pool* pool, int thread) { pool->serve(thread); }
#endif

/** Returns the hash of description.ts at build time, so that JavaScript can refuse a stale library. */
EXPORT int x_layout() { return LAYOUT_HASH; }

/** Returns the processor's level: 0 for no native kernels, 1 for AVX2 or NEON, 2 for AVX-512, 3 for AVX-512 BF16. */
EXPORT ON_ANY_PROCESSOR int x_level() { return processorLevel(); }
