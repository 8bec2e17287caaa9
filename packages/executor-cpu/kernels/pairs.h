// Factors in bfloat16, for `precision: 'bfloat16'`. Two neighbours along the depth share the 32 bits of one float, and
// the processor multiplies such pairs at once. So a tile sees factors of half the depth, and its sums stay float32.
#pragma once
#include "vectors.h"

/** Rounds both to the nearest bfloat16. */
inline Floats pairOf(Floats even, Floats odd) {
  const auto rounded = [](Floats x) { return x != x ? Words(x) | 0x400000 : Words(x) + 0x7fff + (Words(x) >> 16 & 1); };
  return Floats(rounded(even) >> 16 | (rounded(odd) & 0xffff0000));
}

/** Pairs the elements of two lines. A missing second line is zeros. */
inline void pairLines(float* to, const float* even, const float* odd, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, pairOf(v.load(even + i), odd ? v.load(odd + i) : Floats{})); });
}

constexpr int evenLanes(int lane) { return 2 * lane; }
constexpr int oddLanes(int lane) { return 2 * lane + 1; }

/** Pairs the neighbours within one line. It writes whole vectors. */
inline void pairNeighbours(float* to, const float* line, Size count) {
  const auto load = [=](Size i) { return i + WIDTH <= count ? Whole{}.load(line + i) : i < count ? Part{int(count - i)}.load(line + i) : Floats{}; };
  for (Size i = 0; i < count; i += 2 * WIDTH) {
    const Floats first = load(i), second = load(i + WIDTH);
    Whole{}.store(to + i / 2, pairOf(shuffle<evenLanes>(first, second), shuffle<oddLanes>(first, second)));
  }
}
