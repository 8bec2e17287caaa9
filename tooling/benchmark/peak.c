// Prints one core's GFLOP/s on multiply-adds that wait for nothing. src/runners/peak.ts compiles it for this processor.
#include <stdio.h>
#include <time.h>

#ifdef __AVX512F__
#define WIDTH 16
#elif defined(__AVX__)
#define WIDTH 8
#else
#define WIDTH 4
#endif
#define CHAINS 14
#define TURNS 100000000

typedef float Floats __attribute__((vector_size(4 * WIDTH)));

int main(int count, char** arguments) {
  Floats sums[CHAINS], factor = (Floats){0} + 1.0f / (count + 1);
  for (int i = 0; i < CHAINS; i++) sums[i] = factor + (float)i;
  const clock_t start = clock();
  for (int turn = 0; turn < TURNS; turn++) {
#pragma GCC unroll 16
    for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * factor + factor;
  }
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  for (int i = 1; i < CHAINS; i++) sums[0] += sums[i];
  printf("%f\n", 2e-9 * WIDTH * CHAINS * TURNS / seconds);
  return sums[0][0] < 0;
}
