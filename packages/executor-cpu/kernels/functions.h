// These vector functions are accurate to a few units in the last place, and treat NaN and Infinity as C's do.
#pragma once
#include <float.h>
#include <math.h>
#include "vectors.h"

constexpr double PI = 3.14159265358979323846, LN_2 = 0.69314718055994530942, ROOT_OF_HALF = 0.70710678118654752440;
constexpr double TWO_BY_ROOT_OF_PI = 1.12837916709551257390;

inline Floats magnitude(Floats x) { return Floats(Ints(x) & INT32_MAX); }
inline Floats signOf(Floats x) { return x > 0 ? all(1) : x < 0 ? all(-1) : x; }

// The next four functions propagate NaN.
inline Floats atLeast(float low, Floats x) { return plainMax(all(low), x); }
inline Floats atMost(float high, Floats x) { return plainMin(all(high), x); }
inline Floats larger(Floats a, Floats b) { return a != a ? a : plainMax(a, b); }
inline Floats smaller(Floats a, Floats b) { return a != a ? a : plainMin(a, b); }

/** Truncates towards zero. Processors differ on NaN and on overflow, so both are mapped to INT32_MIN here. */
inline Ints asInts(Floats x) { return __builtin_convertvector(magnitude(x) < 0x1p31f ? x : all(-0x1p31f), Ints); }

/** Evaluates a polynomial by Horner's rule. The constant term is the first coefficient. */
template <class... Rest>
ALWAYS_INLINE Floats polynomial(Floats x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) return all(float(first));
  else return polynomial(x, rest...) * x + float(first);
}

/** Splits e^x into 2^twos · (1 + rest), so that `rest` stays accurate for expm1. */
struct Power {
  Floats twos, rest;

  ALWAYS_INLINE explicit Power(Floats x) {
    x = atLeast(-104, atMost(89, x));
    twos = roundToEven(x * float(1 / LN_2));
    // ln 2 is split in two, and the first part has so few bits that its product with `twos` is exact.
    const Floats r = x - twos * 0.693359375f - twos * float(LN_2 - 0.693359375);
    rest = r + r * r * polynomial(r, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
  }

  ALWAYS_INLINE Floats value() const {
#ifdef __AVX512F__
    return _mm512_scalef_ps(rest + 1, twos);
#else
    // Adding SHIFTER puts `twos` in a float's lowest bits. 2^twos may not fit a float, so it is applied in two factors.
    constexpr float SHIFTER = 0x1.8p23f;
    const Ints n = Ints(Words(twos + SHIFTER) - Words(all(SHIFTER))), half = n >> 1;
    return (rest + 1) * Floats((Words(half) + 127) << 23) * Floats((Words(n - half) + 127) << 23);
#endif
  }
};

ALWAYS_INLINE Floats exponential(Floats x) { return Power(x).value(); }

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
  const Ints twos = ((Ints(x) & INT32_MAX) - Ints(all(float(ROOT_OF_HALF)))) >> 23;
  const Floats m = Floats((Ints(x) & INT32_MAX) - twos * (1 << 23)), s = (m - 1) / (m + 1);
  const Floats y = asFloats(twos) * float(LN_2) + s * polynomial(s * s, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9);
  return x >= FLT_MIN ? (x == INFINITY ? x : y) : x > -FLT_MIN ? all(-INFINITY) : all(NAN);
}

inline Floats logarithmOfOnePlus(Floats x) {
  const Floats sum = 1 + x;
  return ((sum == 1) | (sum == INFINITY)) ? x : logarithm(sum) * (x / (sum - 1));
}

/** Applies a scalar function to each lane of a vector. */
template <class Function, class Vector, class... Others>
inline Vector oneByOne(Function function, Vector x, Others... others) {
  Vector y = {};
  for (int i = 0; i < WIDTH; i++) y[i] = function(x[i], others[i]...);
  return y;
}

inline bool holdsEverywhere(Ints condition) {
  return across(condition ? all(1) : all(0), plainMin) != 0;
}

/** Computes sin(x + quarters · π/2), which is the cosine if `quarters` is 1. */
inline Floats sine(Floats x, int quarters) {
  if (!holdsEverywhere(magnitude(x) < 1e4f)) return oneByOne([=](float a) { return quarters ? cosf(a) : sinf(a); }, x);
  const Floats turns = roundToEven(x * float(2 / PI));
  // π/2 is split in four, and the first three parts have so few bits that their products with `turns` are exact.
  constexpr float A = 0x1.92p0f, B = 0x1.fb4p-12f, C = 0x1.444p-24f, D = float(PI / 2 - A - B - C);
  const Floats r = x - turns * A - turns * B - turns * C - turns * D, square = r * r;
  const Ints quarter = __builtin_convertvector(turns, Ints) + quarters;
  const Floats y = (quarter & 1) != 0 ? polynomial(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800)
                               : r * polynomial(square, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880);
  return (quarter & 2) != 0 ? -y : y;
}

inline Floats power(Floats x, Floats exponent) {
  if (holdsEverywhere(exponent == 2)) return x * x;
  if (holdsEverywhere(exponent == 3)) return x * x * x;
  return holdsEverywhere(exponent == 1) ? x : oneByOne([](float a, float b) { return powf(a, b); }, x, exponent);
}

/** 1 - erf |x|, within 1.5e-7, by formula 7.1.26 of Abramowitz and Stegun. */
inline Floats errorTail(Floats x) {
  const Floats t = 1 / (1 + 0.3275911f * magnitude(x));
  return t * polynomial(t, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429) * exponential(-x * x);
}

inline Floats errorFunction(Floats x) {
  const Floats near = float(TWO_BY_ROOT_OF_PI) * x * polynomial(x * x, 1, -1. / 3, 1. / 10, -1. / 42, 1. / 216, -1. / 1320);
  return magnitude(x) < 0.5f ? near : signOf(x) * (1 - errorTail(x));
}
