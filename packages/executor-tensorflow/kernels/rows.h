// The ops of a fused loop that work on whole rows.
#pragma once
#include <utility>
#include "functions.h"

constexpr auto SUM = [](Floats a, Floats b) { return a + b; };
constexpr auto MAX = [](Floats a, Floats b) { return larger(a, b); };

template <class Combine>
inline void reduceRows(float* to, const float* from, Size rows, Size columns, float neutral, Combine combine) {
  for (Size row = 0; row < rows; row++, from += columns) {
    // Two results at a time, as each must wait for the one before.
    Floats even = all(neutral), odd = even;
    byVectors(columns,
              [&](Size i, auto v) { even = std::exchange(odd, combine(even, v.orElse(v.load(from + i), neutral))); });
    to[row] = across(combine(even, odd), combine);
  }
}

/** Each row's loss, and its gradient, which may lie where the logits do. */
inline void crossEntropy(float* losses, float* gradient, const float* logits, const int32_t* labels, Size rows,
                         Size columns) {
  for (Size row = 0; row < rows; row++, logits += columns, gradient += columns) {
    const bool isValid = labels[row] >= 0 && labels[row] < columns;
    const float chosen = isValid ? logits[labels[row]] : NAN;
    float most;
    reduceRows(&most, logits, 1, columns, -INFINITY, MAX);
    Floats sums = {};
    byVectors(columns, [&](Size i, auto v) {
      const Floats share = exponential(v.load(logits + i) - most);
      v.store(gradient + i, share), sums += v.orElse(share, 0);
    });
    const float sum = across(sums, SUM), scale = 1 / sum;
    byVectors(columns, [=](Size i, auto v) { v.store(gradient + i, v.load(gradient + i) * scale); });
    if (isValid) gradient[labels[row]] -= 1;
    losses[row] = std::log(sum) - (chosen - most);
  }
}

/** Spells out some rows of what SparseSums gave. */
inline void loadSparse(float* to, const float* sums, Size first, Size rows, Size columns) {
  const int32_t* const places = reinterpret_cast<const int32_t*>(sums) + first;
  fill(to, 0, rows * columns);
  for (Size row = 0; row < rows; row++)
    if (places[row] != 0) copy(to + row * columns, sums + places[row], columns);
}
