// The two passes of resizing bytes, with Pillow's fixed-point arithmetic. Both read and write whole vectors, and so
// reach past their last pixel. The caller, src/images/resize-bytes.ts, leaves room for that.
#include <stdint.h>
#include <wasm_simd128.h>

#define EXPORT(name) __attribute__((export_name(name)))
enum { FRACTION_BITS = 22, HALF = 1 << (FRACTION_BITS - 1) };

// New pixel i blends counts[i] old ones from firsts[i] on, with the weights from i * stride on.
#define TAPS const uint32_t *firsts, const uint32_t *counts, const int32_t *weights, uint32_t stride, uint32_t count

// Adds four neighbouring bytes, times the weight, to four sums.
static inline v128_t accumulate(v128_t sums, const uint8_t *bytes, v128_t weight) {
  v128_t values = wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(bytes));
  return wasm_i32x4_add(sums, wasm_i32x4_mul(values, weight));
}

// Turns sixteen sums into bytes, clipped to the range from 0 to 255.
static inline v128_t to_bytes(v128_t sums[4]) {
  for (int i = 0; i < 4; i++) sums[i] = wasm_i32x4_shr(sums[i], FRACTION_BITS);
  return wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(sums[0], sums[1]), wasm_i16x8_narrow_i32x4(sums[2], sums[3]));
}

// Blends sixteen values: four runs of four bytes that lie `gap` apart. One tap is `step` bytes from the next.
static inline v128_t blend(const uint8_t *from, uint32_t gap, uint32_t step, const int32_t *weights, uint32_t taps) {
  v128_t half = wasm_i32x4_const_splat(HALF), sums[4] = {half, half, half, half};
  for (uint32_t tap = 0; tap < taps; tap++, from += step) {
    v128_t weight = wasm_v128_load32_splat(weights + tap);
    for (int i = 0; i < 4; i++) sums[i] = accumulate(sums[i], from + i * gap, weight);
  }
  return to_bytes(sums);
}

// Changes the width, of four rows at a time. A line is the distance from one row to the next, in bytes.
EXPORT("across")
void across(const uint8_t *source, uint32_t source_line, uint8_t *target, uint32_t target_line, uint32_t height,
            uint32_t channels, TAPS) {
  for (uint32_t row = 0; row < height; row += 4, source += 4 * source_line, target += 4 * target_line) {
    for (uint32_t column = 0; column < count; column++) {
      for (uint32_t channel = 0; channel < channels; channel += 4) {
        const uint8_t *from = source + firsts[column] * channels + channel;
        v128_t bytes = blend(from, source_line, channels, weights + column * stride, counts[column]);
        uint8_t *to = target + column * channels + channel;
        wasm_v128_store32_lane(to, bytes, 0);
        wasm_v128_store32_lane(to + target_line, bytes, 1);
        wasm_v128_store32_lane(to + 2 * target_line, bytes, 2);
        wasm_v128_store32_lane(to + 3 * target_line, bytes, 3);
      }
    }
  }
}

// Changes the height.
EXPORT("down")
void down(const uint8_t *source, uint32_t source_line, uint8_t *target, uint32_t target_line, TAPS) {
  for (uint32_t row = 0; row < count; row++, target += target_line) {
    const uint8_t *from = source + firsts[row] * source_line;
    for (uint32_t at = 0; at < target_line; at += 16) {
      wasm_v128_store(target + at, blend(from + at, 4, source_line, weights + row * stride, counts[row]));
    }
  }
}
