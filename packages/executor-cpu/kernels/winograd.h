// Winograd's F(2 x 2, 3 x 3) convolves by a 3 x 3 filter with 16 multiplications for four outputs, instead of 36. Its
// coefficients are 1 and 1/2, so it is about as accurate as a direct sum. Larger tiles would save more, but lose a
// digit. A thread transforms a block of tiles into 16 matrices, multiplies each by its part of the transformed filter,
// and transforms the results back.
#pragma once
#include "product.h"
#include "threads.h"

/** Holds the 16 transformed matrices of a block. Each has a row for each tile, and a column for each channel. */
struct Transformed {
  Size width, plane;
  float* start;

  Transformed(Arena& arena, Size rows, Size columns) : width(columns), plane(roundUp(rows * columns, 16) | 16), start(arena.take(16 * plane)) {}
  Matrix matrix(Size index) const { return rowMajor(start + index * plane, width); }
};

/** Calls `body(row in the block, picture, first row of outputs, first column)` for each tile of a block. */
template <class Body>
inline void byTiles(const Tiling& tiling, Size first, Size count, Body body) {
  const uint32_t down = uint32_t(tiling.height + 1) / 2, along = uint32_t(tiling.width + 1) / 2;
  for (uint32_t row = 0, tile = uint32_t(first); row < uint32_t(count); row++, tile++) body(row, tile / along / down, tile / along % down * 2, tile % along * 2);
}

/** Calls `body(first tile, count, thread, isFirst)` for each block, where `isFirst` marks a thread's first block. */
template <class Body>
inline void byBlocks(const Tiling& tiling, const Context& context, Body body) {
  inParallel(context, tiling.threads, tiling.tiles, [&](Size first, Size end, Size thread) {
    for (Size tile = first; tile < end; tile += tiling.block) body(tile, least(tiling.block, end - tile), thread, tile == first);
  });
}

ALWAYS_INLINE void mixInputs(Floats& a, Floats& b, Floats& c, Floats& d) {
  const Floats sum = b + c, difference = c - b;
  a -= c, d = b - d, b = sum, c = difference;
}

/** The input is padded to whole tiles, with one more cell on each side. */
inline void transformInputs(const Tiling& tiling, const float* x, Size first, Size count, Transformed to) {
  const Size channels = tiling.channels, line = (roundUp(tiling.width, 2) + 2) * channels, lines = roundUp(tiling.height, 2) + 2;
  byTiles(tiling, first, count, [=](Size row, Size picture, Size top, Size left) {
    const float* const corner = x + (picture * lines + top) * line + left * channels;
    byVectors(channels, [=](Size c, auto v) __attribute__((always_inline)) {
      Floats d[4][4];
      UNROLL for (int i = 0; i < 4; i++) {
        UNROLL for (int j = 0; j < 4; j++) d[i][j] = v.load(corner + i * line + j * channels + c);
        mixInputs(d[i][0], d[i][1], d[i][2], d[i][3]);
      }
      UNROLL for (int j = 0; j < 4; j++) {
        mixInputs(d[0][j], d[1][j], d[2][j], d[3][j]);
        UNROLL for (int i = 0; i < 4; i++) v.store(to.start + (4 * i + j) * to.plane + row * channels + c, d[i][j]);
      }
    });
  });
}

inline void transformOutputs(const Tiling& tiling, Transformed from, const float* bias, Size first, Size count, float* y) {
  const Size outputs = tiling.outputs, height = tiling.height, width = tiling.width;
  byTiles(tiling, first, count, [=](Size row, Size picture, Size top, Size left) {
    float* const corner = y + ((picture * height + top) * width + left) * outputs;
    byVectors(outputs, [=](Size c, auto v) __attribute__((always_inline)) {
      const auto m = [=](int i, int j) { return v.load(from.start + (4 * i + j) * from.plane + row * outputs + c); };
      const Floats shift = bias ? v.load(bias + c) : Floats{};
      Floats rows[2][4];
      UNROLL for (int j = 0; j < 4; j++) rows[0][j] = m(0, j) + m(1, j) + m(2, j), rows[1][j] = m(1, j) - m(2, j) - m(3, j);
      UNROLL for (int i = 0; i < 2; i++) {
        if (top + i == height) continue;
        v.store(corner + i * width * outputs + c, rows[i][0] + rows[i][1] + rows[i][2] + shift);
        if (left + 1 < width) v.store(corner + (i * width + 1) * outputs + c, rows[i][1] - rows[i][2] - rows[i][3] + shift);
      }
    });
  });
}

/** This is the backward pass of `transformOutputs`, so it applies the transposed transform to dy. */
inline void transformGradients(const Tiling& tiling, const float* dy, Size first, Size count, Transformed to) {
  const Size outputs = tiling.outputs, height = tiling.height, width = tiling.width;
  byTiles(tiling, first, count, [=](Size row, Size picture, Size top, Size left) {
    const float* const corner = dy + ((picture * height + top) * width + left) * outputs;
    byVectors(outputs, [=](Size c, auto v) __attribute__((always_inline)) {
      const auto at = [=](int i, int j) { return top + i < height && left + j < width ? v.load(corner + (i * width + j) * outputs + c) : Floats{}; };
      const Floats a = at(0, 0), b = at(0, 1), e = at(1, 0), f = at(1, 1);
      const Floats lefts[] = {a, a + e, a - e, -e}, rights[] = {b, b + f, b - f, -f};
      UNROLL for (int i = 0; i < 4; i++) {
        const Floats mixed[] = {lefts[i], lefts[i] + rights[i], lefts[i] - rights[i], -rights[i]};
        UNROLL for (int j = 0; j < 4; j++) v.store(to.start + (4 * i + j) * to.plane + row * outputs + c, mixed[j]);
      }
    });
  });
}

inline void run(const Winograd& op, Context& context) {
  const Tiling& tiling = op.tiling;
  const Size channels = tiling.channels, outputs = tiling.outputs;
  byBlocks(tiling, context, [&](Size first, Size count, Size thread, bool) {
    Arena arena{context.scratch(thread)};
    const Transformed inputs(arena, tiling.block, channels), results(arena, tiling.block, outputs);
    transformInputs(tiling, op.x(context), first, count, inputs);
    for (Size i = 0; i < 16; i++) {
      const Matrix filter = rowMajor(op.filter(context) + i * channels * outputs, outputs);
      Product{count, outputs, channels, inputs.matrix(i), filter, results.matrix(i)}.run(arena.next);
    }
    transformOutputs(tiling, results, op.bias ? (*op.bias)(context) : nullptr, first, count, op.y(context));
  });
}

inline void run(const WinogradFilterGrad& op, Context& context) {
  const Tiling& tiling = op.tiling;
  const Size channels = tiling.channels, outputs = tiling.outputs;
  byBlocks(tiling, context, [&](Size first, Size count, Size thread, bool isFirst) {
    Arena arena{context.scratch(thread)};
    const Transformed inputs(arena, tiling.block, channels), gradients(arena, tiling.block, outputs);
    transformInputs(tiling, op.x(context), first, count, inputs);
    transformGradients(tiling, op.dy(context), first, count, gradients);
    for (Size i = 0; i < 16; i++) {
      const Matrix sums = rowMajor(op.parts(context) + (16 * thread + i) * channels * outputs, outputs);
      Product{channels, outputs, count, inputs.matrix(i).transposed(), gradients.matrix(i), sums, isFirst ? Matrix{} : sums}.run(arena.next);
    }
  });
}
