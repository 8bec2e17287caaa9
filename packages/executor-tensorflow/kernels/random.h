// The random draws of @x/graph, which defines them.
#pragma once
#include <cmath>
#include <cstring>
#include "threads.h"
#include "words.h"

/** Philox's words for `COUNTERS` counters in a row, from `first` on. */
struct Philox {
  // Each word has 64 bits to itself, of which the upper half is left as it falls, since that is how vectors multiply.
  using Wide = uint64_t __attribute__((vector_size(4 * WIDTH)));
  static constexpr int CHAINS = 4, COUNTERS = CHAINS * WIDTH / 2, WORDS = 4 * COUNTERS;
  uint64_t pairs[2 * COUNTERS];

  Philox(const float* key, uint64_t first) {
    uint32_t round[2];
    std::memcpy(round, key, sizeof round);
    Wide a[CHAINS], b[CHAINS] = {}, c[CHAINS] = {}, d[CHAINS] = {}, order;
    for (int i = 0; i < WIDTH / 2; i++) order[i] = i;
#pragma GCC unroll 4
    for (int j = 0; j < CHAINS; j++) a[j] = order + (first + j * WIDTH / 2);
    for (int count = 0; count < 10; count++, round[0] += 0x9e3779b9, round[1] += 0xbb67ae85) {
#pragma GCC unroll 4
      for (int j = 0; j < CHAINS; j++) {
        const Wide low = Wide(SIMD(mul_epu32)(Bits(a[j]), SIMD(set1_epi32)(0xd2511f53)));
        const Wide high = Wide(SIMD(mul_epu32)(Bits(c[j]), SIMD(set1_epi32)(0xcd9e8d57)));
        a[j] = high >> 32 ^ b[j] ^ round[0], c[j] = low >> 32 ^ d[j] ^ round[1];
        b[j] = high, d[j] = low;
      }
    }
    constexpr uint64_t LOWER = UINT32_MAX;
#pragma GCC unroll 4
    for (int j = 0; j < CHAINS; j++) {
      const Wide front = (a[j] & LOWER) | b[j] << 32, back = (c[j] & LOWER) | d[j] << 32;
#pragma GCC unroll 8
      for (int i = 0; i < WIDTH / 2; i++) pairs[j * WIDTH + 2 * i] = front[i], pairs[j * WIDTH + 2 * i + 1] = back[i];
    }
  }
};

struct Draw : Read {
  const Size lanes = in.number(), size = in.number();
  /** Plain bits leave out the rate. */
  const Address key{in}, rate{in}, y{in};

  /** Calls `body(words, elements, count)` for each stretch of the result that one Philox serves. */
  template <class Body>
  void byStretches(Bases bases, Size length, Body body) const {
    inLanes(lanes, (size + length - 1) / length, [&](Size first, Size end, int) {
      for (Size i = first; i < end; i++)
        body(Philox(key(bases), i * Philox::COUNTERS).pairs, y(bases) + i * length,
             std::min(length, size - i * length));
    });
  }
};

struct RandomBits : Draw {
  void run(Bases bases) const {
    byStretches(bases, Philox::WORDS,
                [](const void* words, float* to, Size count) { std::memcpy(to, words, 4 * count); });
  }
};

struct DropoutMask : Draw {
  using Halves = uint16_t __attribute__((vector_size(2 * WIDTH)));

  void run(Bases bases) const {
    const int32_t threshold = std::fmin(std::nearbyint(*rate(bases) * 65536), 65535);
    const Floats scale = all(1 / (1 - *rate(bases))), dropped = scale * 0;
    byStretches(bases, 2 * Philox::WORDS, [=](const void* words, float* to, Size count) {
      byVectors(count, [=](Size i, auto v) {
        Halves halves;
        std::memcpy(&halves, static_cast<const char*>(words) + 2 * i, sizeof halves);
        v.store(to + i, __builtin_convertvector(halves, Ints) >= threshold ? scale : dropped);
      });
    });
  }
};
