// A fused loop: a list of ops that runs block by block, so that what passes between them stays in the nearest cache.
#pragma once
#include "elementwise.h"
#include "rows.h"
#include "threads.h"
#include "words.h"

/** Calls `body(offset, place in the block, count)` for each stretch of a view's last axis that a block covers. */
template <class Body>
inline void byStretches(const std::vector<Axis>& axes, Size first, Size count, Body body) {
  const Axis &last = axes.back(), &rows = axes[axes.size() - 2];
  Size column = uint32_t(first) % uint32_t(last.size),
       row = uint32_t(first) / uint32_t(last.size) % uint32_t(rows.size);
  for (Size at = 0, start = offsetOf(axes, first - column); at < count; column = 0) {
    const Size length = std::min(last.size - column, count - at);
    body(start + column * last.stride, at, length);
    at += length;
    if (++row < rows.size) start += rows.stride;
    else row = 0, start = offsetOf(axes, first + at);
  }
}

inline void loadView(float* block, const float* view, const std::vector<Axis>& axes, Size first, Size count) {
  const Size stride = axes.back().stride;
  if (stride == 1) byStretches(axes, first, count, [=](Size i, Size at, Size n) { copy(block + at, view + i, n); });
  else if (stride == 0) byStretches(axes, first, count, [=](Size i, Size at, Size n) { fill(block + at, view[i], n); });
  else {
    byStretches(axes, first, count, [=](Size i, Size at, Size n) {
      for (Size j = 0; j < n; j++) block[at + j] = view[i + j * stride];
    });
  }
}

inline void storeView(const float* block, float* view, const std::vector<Axis>& axes, Size first, Size count) {
  const Size stride = axes.back().stride;
  byStretches(axes, first, count, [=](Size i, Size at, Size n) {
    if (stride == 1) return copy(view + i, block + at, n);
    for (Size j = 0; j < n; j++) view[i + j * stride] = block[at + j];
  });
}

struct Loop : Read {
  /** An operand that is read or written where it lies. The others are registers: blocks of scratch memory. */
  struct Stream : Read {
    const Address address{in};
    const bool isPerRow = in.number();
  };

  struct Op : Read {
    enum Kind { load, store, spread, rowSum, rowMax, crossEntropy, sparse, other };
    static constexpr std::string_view KINDS[] = {"load",   "store",        "spread", "rowSum",
                                                 "rowMax", "crossEntropy", "sparse"};

    const std::string_view name = in.name();
    const Kind kind = Kind(std::find(KINDS, KINDS + other, name) - KINDS);
    const Elementwise function = kind == other ? elementwise::table.at(std::string(name)) : nullptr;
    /** Whether it works on one element for each row. */
    const bool isPerRow = in.number();
    /** Numbered through the streams, and then the registers. */
    const std::vector<int> operands = in.list<int>();
    const std::vector<Address> view = in.list<Address>();
    const std::vector<Axis> axes = in.list<Axis>();
  };

  /** A register that starts at 0 and is added to in each block. In the end its rows are added up. */
  struct Sum : Read {
    const Size operand = in.number(), columns = in.number();
    const Address to{in};
  };

  const Size lanes = in.number(), size = in.number(), block = in.number(), columns = in.number();
  const Size registers = in.number();
  const std::vector<Stream> streams = in.list<Stream>();
  /** The first are the same for each block, and run once. */
  const std::vector<Op> invariant = in.list<Op>(), ops = in.list<Op>();
  const std::vector<Sum> sums = in.list<Sum>();

  void run(Bases bases) const {
    Size width = 0;
    for (const Sum& sum : sums) width += sum.columns;
    float* const shares = scratch<Sum>(lanes * width);
    inLanes(lanes, (size + block - 1) / block,
            [&](Size first, Size end, int lane) { runLane(bases, first, end, shares + lane * width); });
    for (Size lane = 1; lane < lanes; lane++) addTo(shares, shares + lane * width, width);
    for (Size at = 0; const Sum& sum : sums) copy(sum.to(bases), shares + at, sum.columns), at += sum.columns;
  }

  void runLane(Bases bases, Size firstBlock, Size endBlock, float* share) const {
    thread_local std::vector<float*> own;
    own.resize(streams.size() + registers);
    float** const operands = own.data();
    // The odd length keeps registers from falling on the same sets of the cache.
    const Size length = (block + 15) / 16 * 16 | 16, rows = block / columns;
    float* const room = scratch<Loop>(registers * length);
    for (Size i = 0; i < registers; i++) operands[streams.size() + i] = room + i * length;
    for (const Sum& sum : sums) fill(operands[sum.operand], 0, block);
    for (const Op& op : invariant) apply(op, operands, bases, 0, op.isPerRow ? rows : block);

    for (Size index = firstBlock; index < endBlock; index++) {
      const Size first[] = {index * block, index * rows}, count = std::min(block, size - first[0]);
      const Size counts[] = {count, count == block ? rows : count / columns};
      for (Size i = 0; const Stream& stream : streams) operands[i++] = stream.address(bases) + first[stream.isPerRow];
      for (const Op& op : ops) apply(op, operands, bases, first[op.isPerRow], counts[op.isPerRow]);
    }
    for (const Sum& sum : sums) {
      float* const parts = operands[sum.operand];
      for (Size left = block / sum.columns; left > 1; left -= left / 2)
        addTo(parts, parts + (left - left / 2) * sum.columns, left / 2 * sum.columns);
      copy(share, parts, sum.columns), share += sum.columns;
    }
  }

  void apply(const Op& op, float* const* operands, Bases bases, Size first, Size count) const {
    float* x[12];
    for (Size i = 0; const int operand : op.operands) x[i++] = operands[operand];
    switch (op.kind) {
      case Op::other: return op.function(x, count);
      case Op::load: return loadView(x[0], op.view[0](bases), op.axes, first, count);
      case Op::store: return storeView(x[0], op.view[0](bases), op.axes, first, count);
      case Op::rowSum: return reduceRows(x[1], x[0], count, columns, 0, SUM);
      case Op::rowMax: return reduceRows(x[1], x[0], count, columns, -INFINITY, MAX);
      case Op::crossEntropy: return crossEntropy(x[2], x[3], x[0], reinterpret_cast<int32_t*>(x[1]), count, columns);
      case Op::sparse: return loadSparse(x[0], op.view[0](bases), first / columns, count / columns, columns);
      case Op::spread:
        for (Size row = 0; row < count; row++) fill(x[1] + row * columns, x[0][row], columns);
    }
  }
};
