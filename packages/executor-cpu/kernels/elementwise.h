// The functions that a loop can apply to each element. Each is named after its op in `ELEMENTWISE`.
#pragma once
#include "functions.h"

template <int count>
struct Several {
  Floats each[count];
};

namespace float32 {

using F = Floats;

/** The remainder, with the divisor's sign. */
inline float floorMod(float a, float b) {
  const float rest = fmodf(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline F follow(F average, F x, F decay) { return average + (x - average) * (1 - decay); }

inline F Neg(F x) { return -x; }
inline F Abs(F x) { return magnitude(x); }
inline F Sign(F x) { return signOf(x); }
inline F Floor(F x) { return roundDown(x); }
inline F Round(F x) { return roundToEven(x); }
inline F Exp(F x) { return exponential(x); }
inline F Expm1(F x) { return exponentialMinusOne(x); }
inline F Log(F x) { return logarithm(x); }
inline F Log1p(F x) { return logarithmOfOnePlus(x); }
inline F Sqrt(F x) { return squareRoot(x); }
inline F Sin(F x) { return sine(x, 0); }
inline F Cos(F x) { return sine(x, 1); }
inline F Tanh(F x) { return hyperbolicTangent(x); }
inline F Sigmoid(F x) { return sigmoid(x); }
inline F Erf(F x) { return errorFunction(x); }
inline F Add(F a, F b) { return a + b; }
inline F Sub(F a, F b) { return a - b; }
inline F Mul(F a, F b) { return a * b; }
inline F Div(F a, F b) { return a / b; }
inline F FloorDiv(F a, F b) { return roundDown(a / b); }
inline F Mod(F a, F b) { return oneByOne(floorMod, a, b); }
inline F Pow(F a, F b) { return power(a, b); }
inline F Max(F a, F b) { return larger(a, b); }
inline F Min(F a, F b) { return smaller(a, b); }
inline F Atan2(F a, F b) { return oneByOne([](float y, float x) { return atan2f(y, x); }, a, b); }
inline Ints Equal(F a, F b) { return -(a == b); }
inline Ints Less(F a, F b) { return -(a < b); }
inline Ints LessEqual(F a, F b) { return -(a <= b); }
inline F Select(Ints condition, F a, F b) { return condition != 0 ? a : b; }
inline Ints ToInt32(F x) { return asInts(x); }
inline Ints ToBool(F x) { return -(x != 0); }
inline F AddProduct(F x, F a, F b) { return x + roundedProduct(a, b); }
inline F SubProduct(F x, F a, F b) { return x - roundedProduct(a, b); }

// The functions below are composites. Each takes one pass over a block, where its definition would take several.
inline F Relu(F x) { return atLeast(0, x); }
inline F Relu6(F x) { return atLeast(0, atMost(6, x)); }
inline F ReluGrad(F dy, F y) { return dy * signOf(y); }
inline F Relu6Grad(F dy, F y) { return dy * (((y > 0) & (y < 6)) ? all(1) : all(0)); }
inline F TanhGrad(F dy, F y) { return dy * (1 - y * y); }
inline F SigmoidGrad(F dy, F y) { return dy * y * (1 - y); }

inline Several<2> Gelu(F x) {
  const F tail = 0.5f * errorTail(x * float(ROOT_OF_HALF)), cumulative = x > 0 ? 1 - tail : tail;
  return {{x * cumulative, cumulative}};
}

inline F GeluGrad(F dy, F x, F cumulative) {
  return dy * (cumulative + x * exponential(-0.5f * x * x) * float(TWO_BY_ROOT_OF_PI * ROOT_OF_HALF / 2));
}

inline Several<3> Adam(F weight, F mean, F square, F gradient, F rate, F beta1, F beta2, F epsilon) {
  mean = follow(mean, gradient, beta1), square = follow(square, gradient * gradient, beta2);
  return {{weight - mean * rate / (squareRoot(square) + epsilon), mean, square}};
}

}  // namespace float32

namespace int32 {

using I = Ints;
using U = Words;

/** Dividing by zero gives 0, as it does on the JavaScript backend. */
inline int32_t floorDivide(int32_t a, int32_t b) { return b == 0 ? 0 : int32_t(int64_t(floor(double(a) / b))); }

inline int32_t raise(int32_t base, int32_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint32_t result = 1;
  for (uint32_t factor = base, left = exponent; left > 0; left >>= 1, factor *= factor)
    if (left & 1) result *= factor;
  return result;
}

inline U Neg(U x) { return -x; }
inline U Abs(I x) { return x < 0 ? -U(x) : U(x); }
inline I Sign(I x) { return (x < 0) - (x > 0); }
inline U Add(U a, U b) { return a + b; }
inline U Sub(U a, U b) { return a - b; }
inline U Mul(U a, U b) { return a * b; }
inline I FloorDiv(I a, I b) { return oneByOne(floorDivide, a, b); }
inline U Mod(I a, I b) { return (U(a) - U(FloorDiv(a, b)) * U(b)) & U(b != 0); }
inline I Pow(I a, I b) { return oneByOne(raise, a, b); }
inline I Max(I a, I b) { return a > b ? a : b; }
inline I Min(I a, I b) { return a < b ? a : b; }
inline I And(I a, I b) { return a & b; }
inline I Xor(I a, I b) { return a ^ b; }
inline U MulHigh(U a, U b) { return multiplyWide(a, b).high; }
inline I Equal(I a, I b) { return -(a == b); }
inline I Less(I a, I b) { return -(a < b); }
inline I LessEqual(I a, I b) { return -(a <= b); }
inline I Select(I condition, I a, I b) { return condition != 0 ? a : b; }
inline Floats ToFloat32(I x) { return asFloats(x); }
inline I ToInt32(I x) { return x; }
inline I ToBool(I x) { return -(x != 0); }

}  // namespace int32

template <int... places>
struct Places {};

/** Applies a function to `count` elements. The operands are the inputs and then the outputs, which may alias inputs. */
template <auto function, class Result, class... Inputs, int... at>
ALWAYS_INLINE void applyToBlock(Result (*type)(Inputs...), Places<at...>, float* const* operands, Size count) {
  constexpr int inputs = sizeof...(Inputs), outputs = sizeof(Result) / sizeof(Floats);
  if constexpr (sizeof...(at) < inputs) applyToBlock<function>(type, Places<at..., sizeof...(at)>{}, operands, count);
  else {
    float* pointers[inputs + outputs];
    UNROLL for (int j = 0; j < inputs + outputs; j++) pointers[j] = operands[j];
    byVectors(count, [&](Size i, auto v) __attribute__((always_inline, flatten)) {
      const Result result = function(Inputs(v.load(pointers[at] + i))...);
      if constexpr (outputs == 1) v.store(pointers[inputs] + i, Floats(result));
      else {
        UNROLL for (int j = 0; j < outputs; j++) v.store(pointers[inputs + j] + i, result.each[j]);
      }
    });
  }
}

template <auto function>
[[gnu::flatten]] void onBlock(float* const* operands, Size count) {
  applyToBlock<function>(function, Places<>{}, operands, count);
}

#define ENTRY(function) onBlock<function>,
inline constexpr void (*ELEMENTWISE[])(float* const* operands, Size count) = {FOR_ELEMENTWISE(ENTRY)};
#undef ENTRY
