// These functions pack factors for `precision: 'bfloat16'`. Two neighbours along the depth (the summed axis) share one
// 32-bit lane, and one instruction multiplies both. A tile therefore sees half the depth, and its sums stay float32.
#pragma once
#include "vectors.h"

/** Rounds two vectors to the nearest bfloat16, and packs them into the lower and upper halves of each lane. */
inline Floats pairOf(Floats even, Floats odd) {
  const auto rounded = [](Floats x) { return x != x ? Words(x) | 0x400000 : Words(x) + 0x7fff + (Words(x) >> 16 & 1); };
  return Floats(rounded(even) >> 16 | (rounded(odd) & 0xffff0000));
}

/** Packs each `even[i]` with `odd[i]`. A null `odd` counts as zeros. */
inline void pairLines(float* to, const float* even, const float* odd, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, pairOf(v.load(even + i), odd ? v.load(odd + i) : Floats{})); });
}

constexpr int evenLanes(int lane) { return 2 * lane; }
constexpr int oddLanes(int lane) { return 2 * lane + 1; }

/** Packs each `line[2i]` with `line[2i + 1]`. It writes whole vectors, so `to` needs room for them. */
inline void pairNeighbours(float* to, const float* line, Size count) {
  const auto load = [=](Size i) { return i + WIDTH <= count ? Whole{}.load(line + i) : i < count ? Part{int(count - i)}.load(line + i) : Floats{}; };
  for (Size i = 0; i < count; i += 2 * WIDTH) {
    const Floats first = load(i), second = load(i + WIDTH);
    Whole{}.store(to + i / 2, pairOf(shuffle<evenLanes>(first, second), shuffle<oddLanes>(first, second)));
  }
}
