// These kernels split batches of matrix products among the threads. Most convolutions are lowered to such products.
#pragma once
#include "product.h"
#include "threads.h"

inline Matrix matrixOf(const Matrices& batch, Size index, Size row, Size column, const Context& context) {
  const char* const start = reinterpret_cast<char*>(batch.start(context)) + offsetOf(batch.batch, index) * bytesOf(batch.start.type);
  return {reinterpret_cast<const float*>(start), Index::of(batch.rows, row), Index::of(batch.columns, column), batch.start.type};
}

/** A span is one of `parts` nearly equal parts of an axis. Each span starts at a multiple of `unit`. */
struct Span {
  Size first, count;

  Span(Size size, Size part, Size parts, Size unit = 1) {
    const Size units = (size + unit - 1) / unit;
    first = partStart(units, part, parts) * unit;
    count = least(size, partStart(units, part + 1, parts) * unit) - first;
  }
};

inline void run(const MatMul& op, Context& context) {
  context.pool->run(op.batchParts * op.rowParts * op.columnParts * op.depthParts, [&](Size thread) {
    Size rest = thread;
    const auto partOf = [&](Size parts) {
      const Size part = rest % parts;
      return rest /= parts, part;
    };
    const Span columns(op.columns, partOf(op.columnParts), op.columnParts, 16), rows(op.rows, partOf(op.rowParts), op.rowParts);
    const Span batch(op.count, partOf(op.batchParts), op.batchParts), depth(op.depth, rest, op.depthParts);
    if (rows.count <= 0 || columns.count <= 0) return;
    for (Size i = batch.first; i < batch.first + batch.count; i++) {
      Product product{rows.count, columns.count, depth.count, matrixOf(op.a, i, rows.first, depth.first, context),
                      matrixOf(op.b, i, depth.first, columns.first, context), matrixOf(op.c, i, rows.first, columns.first, context)};
      product.c.start += rest * op.count * op.rows * op.columns;
      if (op.addend && rest == 0) product.addend = matrixOf(*op.addend, i, rows.first, columns.first, context);
      product.roundsFactors = op.roundsFactors;
      product.run(context.scratch(thread));
    }
  });
}

inline void run(const IntMatMul& op, Context& context) {
  const int32_t *const a = op.a(context), *const b = op.b(context);
  for (Size row = 0; row < op.count * op.rows; row++) {
    uint32_t* const sums = reinterpret_cast<uint32_t*>(op.c(context)) + row * op.columns;
    memset(sums, 0, op.columns * sizeof *sums);
    for (Size k = 0; k < op.depth; k++) {
      const int32_t* const right = b + (row / op.rows * op.depth + k) * op.columns;
      for (Size j = 0; j < op.columns; j++) sums[j] += uint32_t(a[row * op.depth + k]) * uint32_t(right[j]);
    }
  }
}
