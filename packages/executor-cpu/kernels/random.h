// These kernels generate random numbers, exactly as @x/graph defines them.
#pragma once
#include "functions.h"
#include "threads.h"

constexpr int lowerZipped(int lane) { return lane / 2 + lane % 2 * WIDTH; }
constexpr int upperZipped(int lane) { return lowerZipped(lane) + WIDTH / 2; }

/** Computes the random words of Philox 4x32-10 for `COUNTERS` consecutive counters, from `first` on. */
struct Philox {
  static constexpr int CHAINS = 2, COUNTERS = CHAINS * WIDTH, WORDS = 4 * COUNTERS;
  Words words[4 * CHAINS];

  Philox(uint32_t key0, uint32_t key1, uint32_t first) {
    Words a[CHAINS], b[CHAINS] = {}, c[CHAINS] = {}, d[CHAINS] = {};
    UNROLL for (int j = 0; j < CHAINS; j++) a[j] = Words(laneNumbers()) + (first + j * WIDTH);
    for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
      UNROLL for (int j = 0; j < CHAINS; j++) {
        const WideProduct x = multiplyWide(a[j], Words{} + 0xd2511f53), y = multiplyWide(c[j], Words{} + 0xcd9e8d57);
        a[j] = y.high ^ b[j] ^ key0, b[j] = y.low, c[j] = x.high ^ d[j] ^ key1, d[j] = x.low;
      }
    }
    UNROLL for (int j = 0; j < CHAINS; j++) {
      const Words ac[] = {shuffle<lowerZipped>(a[j], c[j]), shuffle<upperZipped>(a[j], c[j])};
      const Words bd[] = {shuffle<lowerZipped>(b[j], d[j]), shuffle<upperZipped>(b[j], d[j])};
      UNROLL for (int half = 0; half < 2; half++) {
        words[4 * j + 2 * half] = shuffle<lowerZipped>(ac[half], bd[half]);
        words[4 * j + 2 * half + 1] = shuffle<upperZipped>(ac[half], bd[half]);
      }
    }
  }
};

inline void run(const RandomBits& op, Context& context) {
  const int32_t* const key = op.key(context);
  inParallel(context, op.threads, (op.size - 1) / Philox::WORDS + 1, [&](Size first, Size end, Size) {
    for (Size i = first; i < end; i++) {
      const Philox draw(key[0], key[1], uint32_t(i * Philox::COUNTERS));
      memcpy(op.y(context) + i * Philox::WORDS, draw.words, 4 * least(Philox::WORDS, op.size - i * Philox::WORDS));
    }
  });
}

/** Generates any range of a dropout mask. An element takes 16 random bits, so one Philox counter serves eight. */
struct DropoutDraw {
  int32_t key0, key1;
  float rate;

  void write(float* to, int64_t first, Size count) const {
    const int32_t threshold = asInts(atMost(65535, roundToEven(all(rate * 65536))))[0];
    const Floats kept = all(1 / (1 - rate)), dropped = kept * 0;
    for (Size done = 0, size; done < count; done += size) {
      const Philox draw(key0, key1, uint32_t((first + done) / 8));
      const Size skipped = Size((first + done) % 8);
      // The array is padded, since the last vector load may reach past the random bits.
      uint16_t halves[2 * Philox::WORDS + WIDTH];
      memcpy(halves, draw.words, sizeof draw.words), memset(halves + 2 * Philox::WORDS, 0, 2 * WIDTH);
      byVectors(size = least(2 * Philox::WORDS - skipped, count - done), [&](Size i, auto v) {
        v.store(to + done + i, Ints(loadHalves(halves + skipped + i)) >= threshold ? kept : dropped);
      });
    }
  }
};
