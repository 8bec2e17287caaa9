// Depthwise convolution and pooling slide a window over each channel separately.
#pragma once
#include "functions.h"
#include "sliding-windows.h"

/**
 * Calls `body(count, position, channel, vector)` along one row of outputs. It takes four positions at once where it
 * can, so that the processor overlaps four independent sums.
 */
template <class Body>
ALWAYS_INLINE void alongLine(const Windows& windows, Body body) {
  byVectors(windows.channels, [=, length = windows.lineLength](Size channel, auto v) __attribute__((always_inline)) {
    Size i = 0;
    for (; i + 4 <= length; i += 4) body(Constant<4>{}, i, channel, v);
    for (; i < length; i++) body(Constant<1>{}, i, channel, v);
  });
}

/** Reduces each window with `combine(result, value, factor)`, where `weight(offset, vector)` gives a cell's factor. */
template <class Weight, class Combine>
inline void foldWindows(const Windows& windows, const Context& context, const float* x, float* y, float neutral, Weight weight, Combine combine) {
  const Size channels = windows.channels, step = windows.step;
  inParallel(context, windows.threads, windows.batch * windows.corners.count, [&](Size line, Size end, Size thread) {
    Arena arena{context.scratch(thread)};
    for (Frame frame(windows, x, arena, neutral); line < end; line++) {
      const float* const corner = frame.corner(line);
      float* const results = y + line * windows.lineLength * channels;
      alongLine(windows, [=, &windows]<int count>(Constant<count>, Size i, Size c, auto v) {
        Floats folded[count];
        UNROLL for (int j = 0; j < count; j++) folded[j] = all(neutral);
        for (Size at = c; const Size cell : windows.cells) {
          const Floats factor = weight(at, v);
          UNROLL for (int j = 0; j < count; j++) folded[j] = combine(folded[j], v.load(corner + (i + j) * step + cell + c), factor);
          at += channels;
        }
        UNROLL for (int j = 0; j < count; j++) v.store(results + (i + j) * channels + c, folded[j]);
      });
    }
  });
}

/** Computes a pooling's gradient. `body(x, dy, dx, vector)` gets x and dx at each window's corner, and adds into dx. */
template <class Body>
inline void unpool(const Windows& windows, const Context& context, const float* input, const float* gradients, float* result, Body body) {
  const Size channels = windows.channels, step = windows.step, length = windows.lineLength;
  inParallel(context, windows.threads, windows.batch, [&](Size picture, Size end, Size thread) {
    Arena arena{context.scratch(thread)};
    Frame frame(windows, input, arena, -INFINITY);
    for (const float* dy = gradients + picture * windows.corners.count * length * channels; picture < end; picture++) {
      const float* const x = input ? frame.of(picture) : nullptr;
      float *const target = result + picture * pictureSize(windows), *const dx = isPadded(windows) ? arena.next : target;
      fill(dx, 0, frameSize(windows));
      for (const Size corner : windows.corners)
        for (Size at = corner; at < corner + length * step; at += step, dy += channels)
          byVectors(channels, [=](Size c, auto v) { body(x ? x + at + c : x, v.load(dy + c), dx + at + c, v); });
      if (dx != target) byStretches(windows, [=](Size at, Size from, Size count) { copy(target + at, dx + from, count); });
    }
  });
}

constexpr auto NO_WEIGHT = [](Size, auto) { return Floats{}; };

inline void run(const Depthwise& op, Context& context) {
  const auto weight = [filter = op.filter(context)](Size at, auto v) { return v.load(filter + at); };
  foldWindows(op.windows, context, op.x(context), op.y(context), 0, weight, [](Floats sum, Floats x, Floats factor) { return sum + x * factor; });
}

inline void run(const MaxPool& op, Context& context) {
  foldWindows(op.windows, context, op.x(context), op.y(context), -INFINITY, NO_WEIGHT, [](Floats most, Floats x, Floats) { return larger(most, x); });
}

inline void run(const SumPool& op, Context& context) {
  foldWindows(op.windows, context, op.x(context), op.y(context), 0, NO_WEIGHT, [](Floats sum, Floats x, Floats) { return sum + x; });
}

inline void run(const DepthwiseFilterGrad& op, Context& context) {
  const Windows& windows = op.windows;
  const Size channels = windows.channels, step = windows.step, size = windows.cells.count * channels;
  inParallel(context, windows.threads, windows.batch * windows.corners.count, [&](Size line, Size end, Size thread) {
    Arena arena{context.scratch(thread)};
    float* const part = arena.take(size);
    fill(part, 0, size);
    for (Frame frame(windows, op.x(context), arena); line < end; line++) {
      const float *const corner = frame.corner(line), *const dy = op.dy(context) + line * windows.lineLength * channels;
      alongLine(windows, [=, &windows]<int count>(Constant<count>, Size i, Size c, auto v) {
        Floats gradients[count];
        UNROLL for (int j = 0; j < count; j++) gradients[j] = v.load(dy + (i + j) * channels + c);
        for (float* total = part + c; const Size cell : windows.cells) {
          Floats sum = v.load(total);
          UNROLL for (int j = 0; j < count; j++) sum += gradients[j] * v.load(corner + (i + j) * step + cell + c);
          v.store(total, sum), total += channels;
        }
      });
    }
    copy(op.parts(context) + thread * size, part, size);
  });
}

/** Gives a cell the gradient that is `left` if it is the window's maximum. The first maximum leaves none for the others. */
template <class Vector>
ALWAYS_INLINE void pass(const float* x, float* dx, Floats most, Floats& left, Vector v) {
  const Floats value = v.load(x), taken = value == most ? left : value != value ? left : all(0);
  v.store(dx, v.load(dx) + taken);
  left = taken != 0 ? all(0) : left;
}

inline void run(const MaxPoolGrad& op, Context& context) {
  const List<Size>& cells = op.windows.cells;
  const auto over = [&](auto... cell) {
    unpool(op.windows, context, op.x(context), op.dy(context), op.dx(context), [=](const float* x, Floats left, float* dx, auto v) {
      Floats most = all(-INFINITY);
      ((most = larger(most, v.load(x + cell))), ...);
      (pass(x + cell, dx + cell, most, left, v), ...);
    });
  };
  // The cells of a window of 2 by 2, the usual kind, stay in registers.
  if (cells.count == 4) return over(cells[0], cells[1], cells[2], cells[3]);
  unpool(op.windows, context, op.x(context), op.dy(context), op.dx(context), [&](const float* x, Floats left, float* dx, auto v) {
    Floats most = all(-INFINITY);
    for (const Size cell : cells) most = larger(most, v.load(x + cell));
    for (const Size cell : cells) pass(x + cell, dx + cell, most, left, v);
  });
}

inline void run(const SumPoolGrad& op, Context& context) {
  const List<Size>& cells = op.windows.cells;
  unpool(op.windows, context, nullptr, op.dy(context), op.dx(context), [&](const float*, Floats dy, float* dx, auto v) {
    for (const Size cell : cells) v.store(dx + cell, v.load(dx + cell) + dy);
  });
}
