// A fused loop runs a list of ops on one block of elements at a time, so that intermediate values stay in the L1 cache.
// An operand is either a stream, which is read or written directly in its buffer, or a register, which here means one
// block of scratch memory.
#pragma once
#include "elementwise.h"
#include "random.h"
#include "rows.h"
#include "threads.h"

/** Calls `body(offset in view, offset in block, count)` for each run of a block along the view's last axis. */
template <class Body>
ALWAYS_INLINE void byStretches(const List<Axis>& axes, Size first, Size count, Body body) {
  const Axis last = axes[axes.count - 1], rows = axes[axes.count - 2];
  Size column = uint32_t(first) % uint32_t(last.size), row = uint32_t(first) / uint32_t(last.size) % uint32_t(rows.size);
  for (Size at = 0, start = offsetOf(axes, first - column); at < count; column = 0) {
    const Size length = least(last.size - column, count - at);
    body(start + column * last.stride, at, length);
    at += length;
    if (++row < rows.size) start += rows.stride;
    else row = 0, start = offsetOf(axes, first + at);
  }
}

template <class Element>
inline void loadView(float* block, const Element* view, const List<Axis>& axes, Size first, Size count) {
  const Size stride = axes[axes.count - 1].stride;
  if (stride == 1) byStretches(axes, first, count, [=](Size i, Size at, Size n) { copy(block + at, view + i, n); });
  else if (stride == 0) byStretches(axes, first, count, [=](Size i, Size at, Size n) { fill(block + at, valueOf(view + i), n); });
  else {
    byStretches(axes, first, count, [=](Size i, Size at, Size n) {
      for (Size j = 0; j < n; j++) block[at + j] = valueOf(view + i + j * stride);
    });
  }
}

inline void storeView(const float* block, float* view, const List<Axis>& axes, Size first, Size count) {
  const Size stride = axes[axes.count - 1].stride;
  byStretches(axes, first, count, [=](Size i, Size at, Size n) {
    if (stride == 1) return copy(view + i, block + at, n);
    for (Size j = 0; j < n; j++) view[i + j * stride] = block[at + j];
  });
}

inline void apply(const LoopOp& op, float* const* operands, const Context& context, Size first, Size count, Size columns) {
  float* x[12];
  for (Size i = 0; const Size operand : op.operands) x[i++] = operands[operand];
  const auto integers = [&](int i) { return reinterpret_cast<const int32_t*>(x[i]); };
  switch (op.kind) {
    case LoopOpKind::elementwise: return ELEMENTWISE[op.function](x, count);
    case LoopOpKind::load:
      return withElements((*op.view)(context), op.view->type, [&](auto* view) { loadView(x[0], view, op.axes, first, count); });
    case LoopOpKind::store: return storeView(x[0], (*op.view)(context), op.axes, first, count);
    case LoopOpKind::crossEntropy: return crossEntropy(x[2], x[3], x[0], integers(1), count, columns);
    case LoopOpKind::sparse: return loadSparse(x[0], (*op.view)(context), first / columns, count / columns, columns);
    case LoopOpKind::dropoutMask: return DropoutDraw{*integers(0), *integers(1), *x[2]}.write(x[3], first, count);
    case LoopOpKind::rowSum:
      for (Size row = 0; row < count; row++) x[1][row] = sumOf(x[0] + row * columns, columns);
      return;
    case LoopOpKind::rowMax:
      for (Size row = 0; row < count; row++) x[1][row] = maxOf(x[0] + row * columns, columns);
      return;
    case LoopOpKind::spread:
      for (Size row = 0; row < count; row++) fill(x[1] + row * columns, x[0][row], columns);
  }
}

/** Adds the rows of each column sum's register pairwise into the thread's totals, and clears the register. */
inline void flushSums(const Loop& loop, float* const* operands, float* totals) {
  for (const ColumnSum& sum : loop.sums) {
    float* const rows = operands[sum.operand];
    for (Size left = loop.block / sum.columns; left > 1; left -= left / 2)
      addTo(rows, rows + (left - left / 2) * sum.columns, left / 2 * sum.columns);
    addTo(totals, rows, sum.columns), fill(rows, 0, loop.block), totals += sum.columns;
  }
}

inline void prefetch(const float* start, Size count) {
  for (Size i = 0; i < count; i += 16) __builtin_prefetch(start + i, 0, 2);
}

inline void runBlocks(const Loop& loop, const Context& context, Size firstBlock, Size endBlock, Arena arena, Size totalsSize) {
  // The sums are flushed regularly, since adding every block to one float would lose precision.
  constexpr Size BLOCKS_TO_FLUSH = 512;
  float* const totals = arena.take(totalsSize);
  float** const operands = arena.take<float*>(loop.streams.count + loop.registers);
  // Each register takes an odd number of cache lines, so that the registers do not compete for the same cache sets.
  for (Size i = 0; i < loop.registers; i++) operands[loop.streams.count + i] = arena.take(roundUp(loop.block, 16) | 16);
  fill(totals, 0, totalsSize);
  for (const ColumnSum& sum : loop.sums) fill(operands[sum.operand], 0, loop.block);
  const Size block = loop.block, columns = loop.columns, rows = block / columns;
  const bool isLarge = (endBlock - firstBlock) * block > BLOCK_SIZE && block <= 2048;
  for (const LoopOp& op : loop.invariant) apply(op, operands, context, 0, op.isPerRow ? rows : block, columns);

  for (Size index = firstBlock; index < endBlock; index++) {
    const Size first[] = {index * block, index * rows}, count = least(block, loop.size - first[0]);
    const Size counts[] = {count, count == block ? rows : count / columns};
    for (Size i = 0; const Stream& stream : loop.streams) operands[i++] = stream.start(context) + first[stream.isPerRow];
    // Each op touches only a few streams, so the hardware would not prefetch the next block of all the streams.
    for (Size i = 0; const LoopOp& op : loop.ops) {
      if (isLarge && i < loop.streams.count) prefetch(operands[i] + block, loop.streams[i].isPerRow ? 0 : block), i++;
      apply(op, operands, context, first[op.isPerRow], counts[op.isPerRow], columns);
    }
    if (index + 1 == endBlock || (index + 1) % BLOCKS_TO_FLUSH == 0) flushSums(loop, operands, totals);
  }
}

inline void run(const Loop& loop, Context& context) {
  Size totalsSize = 0;
  for (const ColumnSum& sum : loop.sums) totalsSize += sum.columns;
  inParallel(context, loop.threads, (loop.size - 1) / loop.block + 1, [&](Size first, Size end, Size thread) {
    runBlocks(loop, context, first, end, Arena{context.scratch(thread)}, totalsSize);
  });
  float* totals = context.scratch(0);
  for (Size thread = 1; thread < loop.threads; thread++) addTo(totals, context.scratch(thread), totalsSize);
  for (const ColumnSum& sum : loop.sums) copy(sum.result(context), totals, sum.columns), totals += sum.columns;
}
