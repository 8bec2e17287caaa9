// The ops that a fused loop can apply to a block. One of a graph's primitives or composites is one line here.
#pragma once
#include <map>
#include <string>
#include <utility>
#include "functions.h"

/** Takes the inputs and then the outputs. An output may lie where an input does. */
using Elementwise = void (*)(float* const* operands, Size count);

namespace elementwise {

using F = Floats;
using I = Ints;
/** Unsigned, so that sums and products wrap around. */
using U = uint32_t __attribute__((vector_size(4 * WIDTH)));

template <class Function, class Result, class... Inputs, size_t... at>
[[gnu::always_inline]] inline void apply(Function function, Result (Function::*)(Inputs...) const,
                                         std::index_sequence<at...>, float* const* operands, Size count) {
  constexpr size_t inputs = sizeof...(at), outputs = sizeof(Result) / sizeof(F);
  float* pointers[inputs + outputs];
  std::copy_n(operands, inputs + outputs, pointers);
  byVectors(count, [&](Size i, auto v) {
    const Result result = function(Inputs(v.load(pointers[at] + i))...);
    if constexpr (outputs == 1) v.store(pointers[inputs] + i, F(result));
    else {
#pragma GCC unroll 4
      for (size_t j = 0; j < outputs; j++) v.store(pointers[inputs + j] + i, result.each[j]);
    }
  });
}

template <class Function, class Result, class... Inputs>
constexpr auto inputsOf(Result (Function::*)(Inputs...) const) {
  return std::index_sequence_for<Inputs...>();
}

template <class Function>
Elementwise of(Function given) {
  static const Function function = given;
  return [](float* const* operands, Size count) __attribute__((flatten)) {
    apply(function, &Function::operator(), inputsOf(&Function::operator()), operands, count);
  };
}

template <int count>
struct Several {
  F each[count];
};

/** Keeps the compiler from merging a product into a sum, so that fusing two ops changes no bit. */
inline F roundedProduct(F a, F b) {
  F product = a * b;
  asm("" : "+v"(product));
  return product;
}

inline F follow(F average, F x, F decay) { return average + (x - average) * (1 - decay); }

/** By the op's name and the type of its last input, where booleans count as integers. */
inline const std::map<std::string, Elementwise, std::less<>> table = {
    {"neg:float", of([](F x) { return -x; })},
    {"abs:float", of([](F x) { return magnitude(x); })},
    {"sign:float", of([](F x) { return signOf(x); })},
    {"floor:float", of([](F x) { return rounded<_MM_FROUND_TO_NEG_INF>(x); })},
    {"round:float", of([](F x) { return rounded<_MM_FROUND_TO_NEAREST_INT>(x); })},
    {"exp:float", of([](F x) { return exponential(x); })},
    {"expm1:float", of([](F x) { return exponentialMinusOne(x); })},
    {"log:float", of([](F x) { return logarithm(x); })},
    {"log1p:float", of([](F x) { return logarithmOfOnePlus(x); })},
    {"sqrt:float", of([](F x) { return squareRoot(x); })},
    {"sin:float", of([](F x) { return sine(x, 0); })},
    {"cos:float", of([](F x) { return sine(x, 1); })},
    {"tanh:float", of([](F x) { return hyperbolicTangent(x); })},
    {"sigmoid:float", of([](F x) { return sigmoid(x); })},
    {"erf:float", of([](F x) { return errorFunction(x); })},
    {"add:float", of([](F a, F b) { return a + b; })},
    {"sub:float", of([](F a, F b) { return a - b; })},
    {"mul:float", of([](F a, F b) { return a * b; })},
    {"div:float", of([](F a, F b) { return a / b; })},
    {"pow:float", of([](F a, F b) { return power(a, b); })},
    {"max:float", of([](F a, F b) { return larger(a, b); })},
    {"min:float", of([](F a, F b) { return smaller(a, b); })},
    {"equal:float", of([](F a, F b) { return -(a == b); })},
    {"less:float", of([](F a, F b) { return -(a < b); })},
    {"lessEqual:float", of([](F a, F b) { return -(a <= b); })},
    {"select:float", of([](I condition, F a, F b) { return condition ? a : b; })},
    {"int32:float", of([](F x) { return SIMD(cvttps_epi32)(x); })},
    {"bool:float", of([](F x) { return -(x != 0); })},
    {"addProduct:float", of([](F x, F a, F b) { return x + roundedProduct(a, b); })},
    {"subProduct:float", of([](F x, F a, F b) { return x - roundedProduct(a, b); })},

    {"neg:int", of([](U x) { return -x; })},
    {"add:int", of([](U a, U b) { return a + b; })},
    {"sub:int", of([](U a, U b) { return a - b; })},
    {"mul:int", of([](U a, U b) { return a * b; })},
    {"max:int", of([](I a, I b) { return a > b ? a : b; })},
    {"min:int", of([](I a, I b) { return a < b ? a : b; })},
    {"and:int", of([](I a, I b) { return a & b; })},
    {"xor:int", of([](I a, I b) { return a ^ b; })},
    {"equal:int", of([](I a, I b) { return -(a == b); })},
    {"less:int", of([](I a, I b) { return -(a < b); })},
    {"lessEqual:int", of([](I a, I b) { return -(a <= b); })},
    {"select:int", of([](I condition, I a, I b) { return condition ? a : b; })},
    {"float32:int", of([](I x) { return asFloats(x); })},
    {"int32:int", of([](I x) { return x; })},
    {"bool:int", of([](I x) { return -(x != 0); })},

    // Composites, in one pass where their definitions take several.
    {"relu:float", of([](F x) { return atLeast(0, x); })},
    {"relu6:float", of([](F x) { return atLeast(0, atMost(6, x)); })},
    {"reluGrad:float", of([](F dy, F y) { return dy * signOf(y); })},
    {"relu6Grad:float", of([](F dy, F y) { return dy * ((y > 0) & (y < 6) ? all(1) : all(0)); })},
    {"tanhGrad:float", of([](F dy, F y) { return dy * (1 - y * y); })},
    {"sigmoidGrad:float", of([](F dy, F y) { return dy * y * (1 - y); })},
    {"gelu:float", of([](F x) {
       const F tail = 0.5f * errorTail(x * float(M_SQRT1_2)), cumulative = x > 0 ? 1 - tail : tail;
       return Several<2>{x * cumulative, cumulative};
     })},
    {"geluGrad:float", of([](F dy, F x, F cumulative) {
       return dy * (cumulative + x * exponential(-0.5f * x * x) * float(M_2_SQRTPI * M_SQRT1_2 / 2));
     })},
    {"adam:float", of([](F weight, F mean, F square, F gradient, F rate, F beta1, F beta2, F epsilon) {
       mean = follow(mean, gradient, beta1), square = follow(square, gradient * gradient, beta2);
       return Several<3>{weight - mean * rate / (squareRoot(square) + epsilon), mean, square};
     })},
};

}  // namespace elementwise
