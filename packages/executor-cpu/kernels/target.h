// This file holds the main differences between processors. Other files mostly use the compiler's vector extensions.
#pragma once
#include "base.h"

// A vector has WIDTH floats. A product's tile is TILE_VECTORS vectors wide, and its TILE_SUMS sums must fit the
// registers. A packed block of the right factor has BLOCK_SIZE elements, and should fill about half of the L2 cache.
#if defined(__AVX512F__)
constexpr int WIDTH = 16, TILE_VECTORS = 4, TILE_SUMS = 24, BLOCK_SIZE = 128 * 1024;
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
constexpr int WIDTH = 8, TILE_VECTORS = 2, TILE_SUMS = 12, BLOCK_SIZE = 64 * 1024;
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#define X86(name) _mm256_##name
#elif defined(__aarch64__)
constexpr int WIDTH = 4, TILE_VECTORS = 4, TILE_SUMS = 20, BLOCK_SIZE = 64 * 1024;
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif defined(__wasm_simd128__)
constexpr int WIDTH = 4, TILE_VECTORS = 2, TILE_SUMS = 8, BLOCK_SIZE = 64 * 1024;
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#else
#error "The kernels need AVX2, arm64 or WebAssembly's SIMD."
#endif

using Floats = float __attribute__((vector_size(4 * WIDTH)));
using Ints = int32_t __attribute__((vector_size(4 * WIDTH)));
/** Words are unsigned, so that sums and products wrap around. */
using Words = uint32_t __attribute__((vector_size(4 * WIDTH)));

/** Lane i of the result is lane `pick(i)` of the concatenation of a and b. */
template <int (*pick)(int), class Vector>
ALWAYS_INLINE Vector shuffle(Vector a, Vector b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, EACH_LANE(pick));
#else
  return __builtin_shuffle(a, b, Ints{EACH_LANE(pick)});
#endif
}

/**
 * These two shuffles group each vector's lanes in pairs that are `step` apart. One collects the first lane of every
 * pair from both vectors, and the other collects the second.
 */
template <int step>
constexpr int firstOfPairs(int lane) { return lane & step ? WIDTH + lane - step : lane; }
template <int step>
constexpr int secondOfPairs(int lane) { return lane & step ? WIDTH + lane : lane + step; }

/** Holds the lower and upper 32 bits of each 64-bit product. */
struct WideProduct {
  Words low, high;
};

#ifdef X86
// GCC 12 warns of the undefined vectors in its own header.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

inline Floats squareRoot(Floats x) { return X86(sqrt_ps)(x); }
/** `plainMax` and `plainMin` return b if either argument is NaN. */
inline Floats plainMax(Floats a, Floats b) { return X86(max_ps)(a, b); }
inline Floats plainMin(Floats a, Floats b) { return X86(min_ps)(a, b); }

inline WideProduct multiplyWide(Words a, Words b) {
  using Bits = long long __attribute__((vector_size(4 * WIDTH)));
  const Words even = Words(X86(mul_epu32)(Bits(a), Bits(b)));
  const Words odd = Words(X86(mul_epu32)(X86(srli_epi64)(Bits(a), 32), X86(srli_epi64)(Bits(b), 32)));
  return {shuffle<firstOfPairs<1>>(even, odd), shuffle<secondOfPairs<1>>(even, odd)};
}

inline void pauseBriefly() { _mm_pause(); }

/**
 * Denormal numbers are slow, so the kernels flush them to zero. The old mode is restored before JavaScript runs again.
 */
struct FlushDenormals {
  const unsigned before = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(before); }
};

#define ON_ANY_PROCESSOR [[gnu::target("no-avx")]]

ON_ANY_PROCESSOR inline int processorLevel() {
  constexpr unsigned FMA_AVX_XSAVE = 0x18001000, AVX2 = 0x20, AVX512_F_DQ_BW_VL = 0xc0030000, AVX512_BF16 = 0x20;
  unsigned a, b, c, d;
  asm("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(1), "c"(0));
  if ((c & FMA_AVX_XSAVE) != FMA_AVX_XSAVE) return 0;
  asm("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(7), "c"(0));
  // The operating system must also support the wide registers, to save them when it switches threads.
  asm volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  if (!(b & AVX2) || (a & 0x6) != 0x6) return 0;
  if ((b & AVX512_F_DQ_BW_VL) != AVX512_F_DQ_BW_VL || (a & 0xe0) != 0xe0) return 1;
  asm("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(7), "c"(1));
  return a & AVX512_BF16 ? 3 : 2;
}

#else
inline Floats plainMax(Floats a, Floats b) { return b < a ? a : b; }
inline Floats plainMin(Floats a, Floats b) { return a < b ? a : b; }

inline WideProduct multiplyWide(Words a, Words b) {
  using Wide = uint64_t __attribute__((vector_size(8 * WIDTH)));
  const Wide product = __builtin_convertvector(a, Wide) * __builtin_convertvector(b, Wide);
  return {a * b, __builtin_convertvector(product >> 32, Words)};
}

#define ON_ANY_PROCESSOR
inline int processorLevel() { return 1; }
#endif

#if defined(__AVX512F__)
inline Floats roundToEven(Floats x) { return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
inline Floats roundDown(Floats x) { return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }

#elif defined(__AVX2__)
inline Floats roundToEven(Floats x) { return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
inline Floats roundDown(Floats x) { return _mm256_round_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }

#elif defined(__aarch64__)
#include <arm_neon.h>

inline Floats squareRoot(Floats x) { return vsqrtq_f32(x); }
inline Floats roundToEven(Floats x) { return vrndnq_f32(x); }
inline Floats roundDown(Floats x) { return vrndmq_f32(x); }
inline void pauseBriefly() { asm volatile("isb"); }

struct FlushDenormals {
  uint64_t before;
  FlushDenormals() {
    asm volatile("mrs %0, fpcr" : "=r"(before));
    asm volatile("msr fpcr, %0" ::"r"(before | 1 << 24) : "memory");
  }
  ~FlushDenormals() { asm volatile("msr fpcr, %0" ::"r"(before) : "memory"); }
};

#else
inline Floats squareRoot(Floats x) { return __builtin_wasm_sqrt_f32x4(x); }
inline Floats roundToEven(Floats x) { return __builtin_wasm_nearest_f32x4(x); }
inline Floats roundDown(Floats x) { return __builtin_wasm_floor_f32x4(x); }
inline void pauseBriefly() {}

/** WebAssembly has no mode that flushes denormal numbers. */
struct FlushDenormals {
  FlushDenormals() {}
};
#endif

/** `addPairs` adds the products of bfloat16 pairs. It needs AVX-512 BF16, which the executor checks at its start. */
#ifdef __AVX512F__
constexpr bool HAS_PAIRS = true;
ALWAYS_INLINE void addPairs(Floats& sum, Floats a, Floats b) { asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b)); }
#else
constexpr bool HAS_PAIRS = false;
inline void addPairs(Floats&, Floats, Floats) { __builtin_trap(); }
#endif

/** Keeps the compiler from emitting a fused multiply-add, so that joining two ops in a loop changes no result. */
inline Floats roundedProduct(Floats a, Floats b) {
  Floats product = a * b;
#if defined(X86)
  asm("" : "+v"(product));
#elif defined(__aarch64__)
  asm("" : "+w"(product));
#endif
  return product;
}
