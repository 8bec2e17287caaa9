// These functions work on whole rows: sums, maxima, the softmax's exponentials and the cross-entropy.
#pragma once
#include "functions.h"

constexpr auto SUM = [](Floats a, Floats b) { return a + b; };
constexpr auto MAX = [](Floats a, Floats b) { return larger(a, b); };

/** A long row is halved first, which keeps the rounding error of its sum small. */
template <class Combine>
inline Floats foldRow(const float* row, Size count, float neutral, Combine combine) {
  if (count > 4096) {
    const Size half = roundUp(count / 2, WIDTH);
    return combine(foldRow(row, half, neutral, combine), foldRow(row + half, count - half, neutral, combine));
  }
  // Two accumulators alternate, so that each operation need not wait for the one before.
  Floats even = all(neutral), odd = even;
  byVectors(count, [&](Size i, auto v) {
    const Floats next = combine(even, v.orElse(v.load(row + i), neutral));
    even = odd, odd = next;
  });
  return combine(even, odd);
}

inline float sumOf(const float* row, Size count) { return across(foldRow(row, count, 0, SUM), SUM); }
inline float maxOf(const float* row, Size count) { return across(foldRow(row, count, -INFINITY, MAX), MAX); }

/** Writes e^(x - shift) for each x, and returns the sum of the results. */
inline float exponentiate(float* to, const float* from, float shift, Size count) {
  Floats sums = {};
  byVectors(count, [&](Size i, auto v) __attribute__((always_inline)) {
    const Floats power = exponential(v.load(from + i) - shift);
    v.store(to + i, power), sums += v.orElse(power, 0);
  });
  return across(sums, SUM);
}

/** Writes each row's loss and gradient. The gradient may overwrite the logits. A negative label gives zeros. */
inline void crossEntropy(float* losses, float* gradient, const float* logits, const int32_t* labels, Size rows, Size columns) {
  for (Size row = 0; row < rows; row++, logits += columns, gradient += columns) {
    const int32_t label = labels[row];
    if (label < 0) {
      losses[row] = 0, fill(gradient, 0, columns);
      continue;
    }
    const float chosen = label < columns ? logits[label] : NAN, most = maxOf(logits, columns);
    const float sum = exponentiate(gradient, logits, most, columns);
    scale(gradient, 1 / sum, columns);
    if (label < columns) gradient[label] -= 1;
    losses[row] = logarithm(all(sum))[0] - (chosen - most);
  }
}

/** Expands `rows` rows of the output of `SparseSums`, from `first` on, with zeros for the rows that have no sum. */
inline void loadSparse(float* to, const float* sums, Size first, Size rows, Size columns) {
  const int32_t* const places = reinterpret_cast<const int32_t*>(sums) + first;
  fill(to, 0, rows * columns);
  for (Size row = 0; row < rows; row++)
    if (places[row] != 0) copy(to + row * columns, sums + places[row], columns);
}
