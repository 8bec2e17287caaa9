// Functions of vectors, good to a few units in the last place. NaN and Infinity come out as from the C library.
#pragma once
#include <cmath>
#include "vectors.h"

inline Floats asFloats(Ints x) { return __builtin_convertvector(x, Floats); }
inline Floats magnitude(Floats x) { return Floats(Ints(x) & INT32_MAX); }
inline Floats signOf(Floats x) { return x > 0 ? all(1) : x < 0 ? all(-1) : x; }
inline Floats squareRoot(Floats x) { return SIMD(sqrt_ps)(x); }

// The processor's own maximum and minimum give their second operand if either is NaN.
inline Floats atLeast(float low, Floats x) { return SIMD(max_ps)(all(low), x); }
inline Floats atMost(float high, Floats x) { return SIMD(min_ps)(all(high), x); }
inline Floats larger(Floats a, Floats b) { return a != a ? a : Floats(SIMD(max_ps)(a, b)); }
inline Floats smaller(Floats a, Floats b) { return a != a ? a : Floats(SIMD(min_ps)(a, b)); }

template <int mode>
inline Floats rounded(Floats x) {
#ifdef __AVX512F__
  return _mm512_roundscale_ps(x, mode | _MM_FROUND_NO_EXC);
#else
  return _mm256_round_ps(x, mode | _MM_FROUND_NO_EXC);
#endif
}

/** The coefficients rise from the constant term. */
template <class... Rest>
inline Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) return all(first);
  else return polynomial(x, rest...) * x + first;
}

/** e^x as 2^twos · (1 + rest). */
struct Power {
  Floats twos, rest;

  explicit Power(Floats x) {
    x = atLeast(-104, atMost(89, x));
    twos = rounded<_MM_FROUND_TO_NEAREST_INT>(x * float(M_LOG2E));
    // ln 2 in two parts, of which the first multiplies exactly.
    const Floats r = x - twos * 0.693359375f - twos * float(M_LN2 - 0.693359375);
    rest = r + r * r * polynomial(r, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
  }

  Floats value() const {
#ifdef __AVX512F__
    return _mm512_scalef_ps(rest + 1, twos);
#else
    const Ints n = Ints(_mm256_cvtps_epi32(atLeast(-160, twos == twos ? twos : all(0)))), half = n >> 1;
    return (rest + 1) * Floats((half + 127) << 23) * Floats((n - half + 127) << 23);
#endif
  }
};

inline Floats exponential(Floats x) { return Power(x).value(); }

inline Floats exponentialMinusOne(Floats x) {
  const Power parts(x);
  return parts.twos == 0 ? parts.rest : parts.value() - 1;
}

inline Floats sigmoid(Floats x) { return 1 / (1 + exponential(-x)); }

inline Floats hyperbolicTangent(Floats x) {
  const Floats e = exponentialMinusOne(2 * atMost(10, x));
  return e / (e + 2);
}

inline Floats logarithm(Floats x) {
  // x = 2^twos · m, with m from √½ to √2, and ln m = 2 atanh((m - 1) / (m + 1)).
  const Ints twos = ((Ints(x) & INT32_MAX) - Ints(all(M_SQRT1_2))) >> 23;
  const Floats m = Floats((Ints(x) & INT32_MAX) - twos * (1 << 23)), s = (m - 1) / (m + 1);
  const Floats y = asFloats(twos) * float(M_LN2) + s * polynomial(s * s, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9);
  return x > 0 ? (x == INFINITY ? x : y) : x == 0 ? all(-INFINITY) : all(NAN);
}

inline Floats logarithmOfOnePlus(Floats x) {
  const Floats sum = 1 + x;
  return (sum == 1) | (sum == INFINITY) ? x : logarithm(sum) * (x / (sum - 1));
}

/** For what is left to the C library. */
template <class Function, class... Vectors>
inline Floats oneByOne(Function function, Vectors... x) {
  Floats y;
  for (int i = 0; i < WIDTH; i++) y[i] = function(x[i]...);
  return y;
}

inline bool holdsEverywhere(Ints condition) {
  return across(Floats(condition), [](Floats a, Floats b) { return Floats(Ints(a) & Ints(b)); }) != 0;
}

/** The sine after so many more quarter turns. */
inline Floats sine(Floats x, int quarters) {
  if (!holdsEverywhere(magnitude(x) < 1e4f)) return oneByOne(quarters ? cosf : sinf, x);
  const Floats turns = rounded<_MM_FROUND_TO_NEAREST_INT>(x * float(M_2_PI));
  // The first product must not be rounded by itself.
  const Floats rough = SIMD(fnmadd_ps)(turns, all(M_PI_2), x);
  const Floats r = rough - turns * float(M_PI_2 - float(M_PI_2)), square = r * r;
  const Ints quarter = __builtin_convertvector(turns, Ints) + quarters;
  const Floats y = quarter & 1 ? polynomial(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800)
                               : r * polynomial(square, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880);
  return quarter & 2 ? -y : y;
}

inline Floats power(Floats x, Floats exponent) {
  if (holdsEverywhere(exponent == 2)) return x * x;
  if (holdsEverywhere(exponent == 3)) return x * x * x;
  return holdsEverywhere(exponent == 1) ? x : oneByOne(powf, x, exponent);
}

/** 1 - erf |x|, within 1.5e-7, by formula 7.1.26 of Abramowitz and Stegun. */
inline Floats errorTail(Floats x) {
  const Floats t = 1 / (1 + 0.3275911f * magnitude(x));
  return t * polynomial(t, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429) * exponential(-x * x);
}

inline Floats errorFunction(Floats x) {
  const Floats near = float(M_2_SQRTPI) * x * polynomial(x * x, 1, -1. / 3, 1. / 10, -1. / 42, 1. / 216, -1. / 1320);
  return magnitude(x) < 0.5f ? near : signOf(x) * (1 - errorTail(x));
}
