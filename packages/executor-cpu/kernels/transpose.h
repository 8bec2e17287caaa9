// A matrix is transposed in squares of WIDTH by WIDTH elements, each of which is held in vectors.
#pragma once
#include "threads.h"
#include "vectors.h"

/** Each round exchanges the two off-diagonal squares of every square that is twice `step` wide. */
template <int step = WIDTH / 2>
ALWAYS_INLINE void transposeSquare(Floats (&rows)[WIDTH]) {
  UNROLL for (int i = 0; i < WIDTH; i++) {
    if (i & step) continue;
    const Floats upper = rows[i], lower = rows[i + step];
    rows[i] = shuffle<firstOfPairs<step>>(upper, lower), rows[i + step] = shuffle<secondOfPairs<step>>(upper, lower);
  }
  if constexpr (step > 1) transposeSquare<step / 2>(rows);
}

template <class Element>
inline void transpose(float* to, Size toStride, const Element* from, Size stride, Size rows, Size columns) {
  for (Size row = 0; row < rows; row += WIDTH) {
    const int height = int(least(WIDTH, rows - row));
    for (Size column = 0; column < columns; column += WIDTH) {
      const int width = int(least(WIDTH, columns - column));
      const Element* const source = from + row * stride + column;
      float* const target = to + column * toStride + row;
      if (height == WIDTH && width == WIDTH) {
        Floats square[WIDTH];
        UNROLL for (int i = 0; i < WIDTH; i++) square[i] = Whole{}.load(source + i * stride);
        transposeSquare(square);
        UNROLL for (int i = 0; i < WIDTH; i++) Whole{}.store(target + i * toStride, square[i]);
        continue;
      }
      Floats square[WIDTH] = {};
      for (int i = 0; i < height; i++) byVectors(width, [&](Size, auto v) { square[i] = v.load(source + i * stride); });
      transposeSquare(square);
      for (int i = 0; i < width; i++) byVectors(height, [&](Size, auto v) { v.store(target + i * toStride, square[i]); });
    }
  }
}

inline void run(const Transpose& op, Context& context) {
  constexpr Size BAND = 32;
  const Size bands = (op.rows + BAND - 1) / BAND;
  inParallel(context, op.threads, op.count * bands, [&](Size first, Size end, Size) {
    for (Size i = first; i < end; i++) {
      const Size matrix = i / bands, row = i % bands * BAND;
      const float* const from = matrixOf(op.from, matrix, context) + row * op.from.stride;
      float* const to = matrixOf(op.to, matrix, context) + row;
      transpose(to, op.to.stride, from, op.from.stride, least(BAND, op.rows - row), op.columns);
    }
  });
}
