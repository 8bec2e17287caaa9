// These kernels check indices, and gather and scatter rows by index.
#pragma once
#include "threads.h"
#include "vectors.h"

inline void run(const CheckRange& op, Context& context) {
  const int32_t* const values = op.values(context);
  for (Size i = 0; i < op.count && !context.failure; i++)
    if (values[i] < op.low || values[i] >= op.end) context.failure = op.failure, context.fault = values[i];
}

inline void run(const Gather& op, Context& context) {
  const Size count = op.count, outer = op.along.outer, length = op.along.length, inner = op.along.inner;
  withElements(op.x(context), op.x.type, [&](auto* x) {
    inParallel(context, op.along.threads, op.batch * outer * count, [&](Size row, Size end, Size) {
      float* const y = op.y(context);
      for (Size table = row / count, i = row % count; row < end; table++, i = 0) {
        const int32_t* const indices = op.indices(context) + table / outer * count;
        for (; i < count && row < end; i++, row++) copy(y + row * inner, x + (table * length + indices[i]) * inner, inner);
      }
    });
  });
}

/** Each thread owns some rows of the result, so the order of the sums is fixed. */
inline void run(const ScatterAdd& op, Context& context) {
  const Size inner = op.along.inner;
  const int32_t* const indices = op.indices(context);
  inParallel(context, op.along.threads, op.along.length, [&](Size first, Size end, Size) {
    fill(op.y(context) + first * inner, 0, (end - first) * inner);
    for (Size i = 0; i < op.count; i++) {
      if (indices[i] < first || indices[i] >= end) continue;
      float *const sums = op.y(context) + indices[i] * inner, *const row = op.rows(context) + i * inner;
      if (op.y.type == ElementType::float32) addTo(sums, row, inner);
      else byVectors(inner, [=](Size j, auto v) { v.store(sums + j, Floats(Words(v.load(sums + j)) + Words(v.load(row + j)))); });
    }
  });
}

inline void run(const ScatterSet& op, Context& context) {
  const Size inner = op.along.inner;
  float* const y = op.y(context);
  if (y != op.x(context)) copy(y, op.x(context), op.along.length * inner);
  for (Size i = 0; i < op.count; i++) copy(y + op.indices(context)[i] * inner, op.rows(context) + i * inner, inner);
}

/**
 * Stores only the rows that get a sum. `loadSparse` adds the zero rows inside a loop, so an embedding's gradient is
 * never stored whole.
 */
inline void run(const SparseSums& op, Context& context) {
  const Size inner = op.along.inner;
  float* const sums = op.sums(context);
  int32_t* const places = reinterpret_cast<int32_t*>(sums);
  fill(sums, 0, op.along.length);
  for (Size i = 0, end = op.along.length; i < op.count; i++) {
    const int32_t index = op.indices(context)[i];
    if (index < 0) continue;
    if (places[index] == 0) places[index] = int32_t(end), fill(sums + end, 0, inner), end += inner;
    addTo(sums + places[index], op.rows(context) + i * inner, inner);
  }
}
