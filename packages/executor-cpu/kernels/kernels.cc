// The kernels: what runs a plan, natively and in WebAssembly, from this one source.
//
// A plan is a list of instructions, laid out as the structs of instructions.h, which the build writes from
// src/instructions/description.ts. Each struct has a function `run`, its kernel. A kernel finds its operands at offsets
// from the run's bases, cuts its work into a fixed share for each thread, and works in that share's scratch memory. It
// never allocates and never throws, and so the kernels need no C++ library.
//
// For y = relu(x · w + bias) the plan has two instructions. `MatMul` starts its sums from the bias and writes them to
// the workspace. `Loop` then reads those, 512 at a time, applies `relu`, and writes y.
//
// target.h and system.h hold all that differs between processors and between systems. This file has the functions that
// src/library calls.
#include "program.h"

/** Gives null if there is no memory. */
EXPORT void* x_allocate(size_t bytes) { return allocateAligned(bytes + (bytes == 0)); }

EXPORT void x_release(void* memory) { releaseAligned(memory); }

EXPORT void x_copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) memcpy(to, from, bytes);
}

/** It tells JavaScript where a typed array lies, so that a program can read or write that in place. */
EXPORT void* x_address(void* array) { return array; }

/** Makes a pool of so many threads, the caller among them. Gives null if there is no memory. */
EXPORT Pool* x_open(int threads) {
  Pool* const pool = static_cast<Pool*>(allocateAligned(sizeof(Pool)));
  if (pool) pool->open(threads);
  return pool;
}

EXPORT void x_close(Pool* pool) { pool->close(), releaseAligned(pool); }

/** Gives 0, or the `failure` of the instruction that failed. */
EXPORT int x_run(Pool* pool, const List<Instruction>* plan, const Base* bases, float* scratch, int scratchSize) {
  const FlushDenormals mode;
  Context context{bases, pool, scratch, scratchSize};
  run(*plan, context);
  pool->fault = context.fault;
  return int(context.failure);
}

/** The value at fault in the last run that failed. */
EXPORT int x_fault(const Pool* pool) { return pool->fault; }

#ifdef __wasm__
/** WebAssembly cannot start threads, so JavaScript starts workers, and each calls this. */
EXPORT void x_serve(Pool* pool, int thread) { pool->serve(thread); }
#endif

/** It tells which description of the instructions this library was built for. */
EXPORT int x_layout() { return LAYOUT_HASH; }

/** 0 if this processor can run no native kernels, 2 if it has AVX-512, 3 if it has bfloat16 products too, and else 1. */
EXPORT ON_ANY_PROCESSOR int x_level() { return processorLevel(); }
