// This file runs a list of instructions. A scan is an instruction that runs a nested list many times.
#pragma once
#include "along-axis.h"
#include "attention.h"
#include "channelwise.h"
#include "indexing.h"
#include "linear-cross-entropy.h"
#include "loop.h"
#include "mat-mul.h"
#include "winograd.h"

inline void run(const Scan& scan, Context& context);

/** Runs the instructions in order, and stops at the first that fails. */
inline void run(const List<Instruction>& instructions, Context& context) {
  for (const Instruction& instruction : instructions) {
    if (context.failure) return;
    switch (instruction.opcode) {
#define CASE(Kind) \
  case Opcode::Kind: run(instruction.as<Kind>(), context); break;
      FOR_INSTRUCTIONS(CASE)
#undef CASE
    }
  }
}

/** A body that can fail is planned for one thread, so writing the failure to `context` needs no lock. */
inline void run(const Scan& scan, Context& context) {
  context.pool->run(scan.threads, [&](Size thread) {
    Arena arena{context.scratch(thread)};
    Base* const bases = arena.take<Base>(scan.cursors.count);
    Context own{bases, context.pool, arena.next, context.scratchSize};
    for (Size turn = 0; turn < scan.turns && !own.failure; turn++) {
      for (Size i = 0; const Cursor& at : scan.cursors) {
        const Size offset = turn * at.perTurn + thread * at.perThread;
        bases[i++].start = reinterpret_cast<char*>(at.start(context)) + offset * bytesOf(at.start.type);
      }
      run(scan.body, own);
    }
    if (own.failure) context.failure = own.failure, context.fault = own.fault;
  });
}
