// The widest vectors of the instruction set that this file is compiled for. Set-up compiles once for each.
#pragma once
#include <immintrin.h>
#include <algorithm>
#include <cstdint>

#ifdef __AVX512F__
#define SIMD(name) _mm512_##name
constexpr int WIDTH = 16;
using Bits = __m512i;
#else
#define SIMD(name) _mm256_##name
constexpr int WIDTH = 8;
using Bits = __m256i;
#endif

using Size = int64_t;
using Floats = float __attribute__((vector_size(4 * WIDTH)));
/** Booleans are integers too, 0 or 1, so every element takes four bytes and is moved about as a float. */
using Ints = int32_t __attribute__((vector_size(4 * WIDTH)));

inline Floats all(float x) { return SIMD(set1_ps)(x); }

inline Ints places() {
  Ints result;
  for (int i = 0; i < WIDTH; i++) result[i] = i;
  return result;
}

/** Moves a whole vector. */
struct Whole {
  Floats load(const float* from) const { return SIMD(loadu_ps)(from); }
  void store(float* to, Floats x) const { SIMD(storeu_ps)(to, x); }
  Floats orElse(Floats x, float) const { return x; }
};

/** Moves the first elements of a vector, and touches no memory beyond them. The others load as 0. */
struct Part {
  int count;
#ifdef __AVX512F__
  Floats load(const float* from) const { return _mm512_maskz_loadu_ps((1 << count) - 1, from); }
  void store(float* to, Floats x) const { _mm512_mask_storeu_ps(to, (1 << count) - 1, x); }
#else
  Floats load(const float* from) const { return _mm256_maskload_ps(from, Bits(places() < count)); }
  // AMD's processors take dozens of cycles for AVX2's masked store.
  void store(float* to, Floats x) const {
#pragma GCC unroll 8
    for (int i = 0; i < WIDTH - 1; i++)
      if (i < count) to[i] = x[i];
  }
#endif
  Floats orElse(Floats x, float filler) const { return places() < count ? x : all(filler); }
};

/** Calls `body(place, vector)` for each vector of `count` elements, where `vector` is a Whole or a Part. */
template <class Body>
[[gnu::always_inline]] inline void byVectors(Size count, Body body) {
  Size i = 0;
  for (; i + WIDTH <= count; i += WIDTH) body(i, Whole{});
  if (i < count) body(i, Part{int(count - i)});
}

/** Calls `body(0)` to `body(count - 1)`, unrolled. */
template <int count, class Body>
[[gnu::always_inline]] inline void repeat(Body body) {
#pragma GCC unroll 8
  for (int i = 0; i < count; i++) body(i);
}

[[gnu::always_inline]] inline void copy(float* to, const float* from, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, v.load(from + i)); });
}

[[gnu::always_inline]] inline void fill(float* to, float value, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, all(value)); });
}

[[gnu::always_inline]] inline void addTo(float* to, const float* from, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, v.load(to + i) + v.load(from + i)); });
}

/** Combines the elements of a vector, pair by pair. */
template <class Combine>
inline float across(Floats x, Combine combine) {
#ifdef __AVX512F__
  x = combine(x, _mm512_shuffle_f32x4(x, x, 0b01001110));
  x = combine(x, _mm512_shuffle_f32x4(x, x, 0b10110001));
#else
  x = combine(x, _mm256_permute2f128_ps(x, x, 1));
#endif
  x = combine(x, SIMD(permute_ps)(x, 0b01001110));
  return combine(x, SIMD(permute_ps)(x, 0b10110001))[0];
}

/** Copies a matrix of `rows` by `columns` to its transpose. */
inline void transpose(float* to, Size toStride, const float* from, Size stride, Size rows, Size columns) {
  const Size rows4 = rows & ~3, columns4 = columns & ~3;
  for (Size r = 0; r < rows4; r += 4) {
    for (Size c = 0; c < columns4; c += 4) {
      const float* source = from + r * stride + c;
      float* target = to + c * toStride + r;
      __m128 w = _mm_loadu_ps(source), x = _mm_loadu_ps(source + stride);
      __m128 y = _mm_loadu_ps(source + 2 * stride), z = _mm_loadu_ps(source + 3 * stride);
      _MM_TRANSPOSE4_PS(w, x, y, z);
      _mm_storeu_ps(target, w), _mm_storeu_ps(target + toStride, x);
      _mm_storeu_ps(target + 2 * toStride, y), _mm_storeu_ps(target + 3 * toStride, z);
    }
  }
  for (Size r = columns4 == columns ? rows4 : 0; r < rows; r++)
    for (Size c = r < rows4 ? columns4 : 0; c < columns; c++) to[c * toStride + r] = from[r * stride + c];
}
