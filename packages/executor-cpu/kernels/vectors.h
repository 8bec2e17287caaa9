// These helpers load and store vectors. Integers are moved as floats, since both take four bytes.
#pragma once
#include "instructions.h"
#include "target.h"

ALWAYS_INLINE Floats all(float x) {
#define SAME(lane) x
  return Floats{EACH_LANE(SAME)};
#undef SAME
}

inline Floats asFloats(Ints x) { return __builtin_convertvector(x, Floats); }
inline Ints laneNumbers() { return Ints{EACH_LANE(int32_t)}; }

/** Frozen weights may be stored in these two 16-bit types. `Float16` is used only for finite numbers. */
struct BFloat16 {
  uint16_t bits;
  static Floats widen(Words x) { return Floats(x << 16); }
};

struct Float16 {
  uint16_t bits;
  static Floats widen(Words x) {
    const Ints size = Ints(x & 0x7fff);
    const Floats magnitude = size < 0x400 ? asFloats(size) * 0x1p-24f : Floats((size << 13) + (112 << 23));
    return Floats(Words(magnitude) | (x & 0x8000) << 16);
  }
};

using Halves = uint16_t __attribute__((vector_size(2 * WIDTH)));

ALWAYS_INLINE Words loadHalves(const void* from) {
  Halves halves;
  memcpy(&halves, from, sizeof halves);
#if defined(__AVX512F__)
  // Without this intrinsic, GCC would convert the vector in two halves.
  return Words(_mm512_cvtepu16_epi32(__m256i(halves)));
#elif defined(__AVX2__)
  return Words(_mm256_cvtepu16_epi32(__m128i(halves)));
#else
  return __builtin_convertvector(halves, Words);
#endif
}

/** `Whole` loads and stores a full vector. */
struct Whole {
  // Clang lowers a type's alignment in a typedef, but not in a `using`.
  typedef Floats Unaligned __attribute__((aligned(4)));

  Floats load(const float* from) const { return *reinterpret_cast<const Unaligned*>(from); }
  template <class Narrow>
  Floats load(const Narrow* from) const { return Narrow::widen(loadHalves(from)); }
  void store(float* to, Floats x) const { *reinterpret_cast<Unaligned*>(to) = x; }
  Floats orElse(Floats x, float) const { return x; }
};

/** `Part` loads and stores the first `count` lanes, and touches no memory beyond them. The other lanes load as 0. */
struct Part {
  int count;

#ifdef __AVX512F__
  Floats load(const float* from) const { return _mm512_maskz_loadu_ps((1 << count) - 1, from); }
  void store(float* to, Floats x) const { _mm512_mask_storeu_ps(to, (1 << count) - 1, x); }
#else
  Floats load(const float* from) const {
#ifdef __AVX2__
    return _mm256_maskload_ps(from, __m256i(laneNumbers() < count));
#else
    return Floats{count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
  }
  // Lanes are stored one by one, since AVX2's masked store takes dozens of cycles on AMD's processors.
  void store(float* to, Floats x) const {
    UNROLL for (int i = 0; i < WIDTH - 1; i++) if (i < count) to[i] = x[i];
  }
#endif
  template <class Narrow>
  Floats load(const Narrow* from) const {
    Narrow padded[WIDTH] = {};
    for (int i = 0; i < count; i++) padded[i] = from[i];
    return Whole{}.load(padded);
  }
  Floats orElse(Floats x, float filler) const { return laneNumbers() < count ? x : all(filler); }
};

inline float valueOf(const float* from) { return *from; }
template <class Narrow>
inline float valueOf(const Narrow* from) { return Narrow::widen(Words{from->bits})[0]; }

/** Calls `body` with `start` cast to a pointer of the given element type. */
template <class Body>
inline void withElements(const void* start, ElementType type, Body body) {
  if (type == ElementType::bfloat16) body(static_cast<const BFloat16*>(start));
  else if (type == ElementType::float16) body(static_cast<const Float16*>(start));
  else body(static_cast<const float*>(start));
}

inline Size bytesOf(ElementType type) { return type == ElementType::bfloat16 || type == ElementType::float16 ? 2 : 4; }

/** Calls `body(place, vector)` for each vector of `count` elements, where `vector` is a Whole or a Part. */
template <class Body>
ALWAYS_INLINE void byVectors(Size count, Body body) {
  Size i = 0;
  for (; i + WIDTH <= count; i += WIDTH) body(i, Whole{});
  if (i < count) body(i, Part{int(count - i)});
}

template <class Element>
ALWAYS_INLINE void copy(float* to, const Element* from, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, v.load(from + i)); });
}

ALWAYS_INLINE void fill(float* to, float value, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, all(value)); });
}

ALWAYS_INLINE void addTo(float* to, const float* from, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(to + i, v.load(to + i) + v.load(from + i)); });
}

ALWAYS_INLINE void scale(float* row, float factor, Size count) {
  byVectors(count, [=](Size i, auto v) { v.store(row + i, v.load(row + i) * factor); });
}

template <int step>
constexpr int partnerOf(int lane) { return lane ^ step; }

/** Reduces the lanes of a vector to one number, pairwise. */
template <int step = WIDTH / 2, class Combine>
ALWAYS_INLINE float across(Floats x, Combine combine) {
  if constexpr (step == 0) return x[0];
  else return across<step / 2>(combine(x, shuffle<partnerOf<step>>(x, x)), combine);
}

/** Returns the offset of the element with a row-major index. Sizes fit 32 bits, in which division is much faster. */
inline Size offsetOf(const List<Axis>& axes, Size place) {
  Size offset = 0;
  uint32_t index = uint32_t(place);
  for (Size i = axes.count; i-- > 0 && index > 0; index /= uint32_t(axes[i].size))
    offset += Size(index % uint32_t(axes[i].size)) * axes[i].stride;
  return offset;
}

inline float* matrixOf(const Rows& rows, Size index, const Context& context) {
  return rows.start(context) + offsetOf(rows.batch, index);
}
