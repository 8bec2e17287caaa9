// Windows that keep each channel apart: depthwise convolution and pooling.
#pragma once
#include <span>
#include "functions.h"
#include "windows.h"

/** Each reads two values and writes a third. Pooling needs only one. */
struct Channelwise : Read {
  const Windows windows{in};
  const Address first{in}, second{in}, result{in};

  /** Calls `body(count, place, channel, vector)` along a line, for four places at once where it can, to keep as many
   * sums going. */
  template <class Body>
  [[gnu::always_inline]] void alongLine(Body body) const {
    byVectors(windows.channels, [=, width = windows.x.output](Size c, auto v) {
      Size i = 0;
      for (; i + 4 <= width; i += 4) body(std::integral_constant<int, 4>(), i, c, v);
      for (; i < width; i++) body(std::integral_constant<int, 1>(), i, c, v);
    });
  }

  /** Folds each window with `combine(result, cell's value, weight)`. `weight(offset, vector)` gives the last. */
  template <class Weight, class Combine>
  void fold(Bases bases, float neutral, Weight weight, Combine combine) const {
    const Size channels = windows.channels, step = windows.step;
    windows.byLines(first(bases), neutral, [=, this, y = result(bases)](Size place, const float* corner) {
      alongLine([=, this](auto count, Size i, Size c, auto v) {
        Floats results[count];
        repeat<count>([&](int j) { results[j] = all(neutral); });
        for (Size at = c; const Size cell : windows.cells) {
          const Floats factor = weight(at, v);
          repeat<count>(
              [&](int j) { results[j] = combine(results[j], v.load(corner + (i + j) * step + cell + c), factor); });
          at += channels;
        }
        repeat<count>([&](int j) { v.store(y + (place + i + j) * channels + c, results[j]); });
      });
    });
  }

  /** For a pooling's gradient: `body(x, dy, dx, vector)` gets each window's corner, and adds into `dx`. */
  template <class Body>
  void unpool(Bases bases, const float* input, Body body) const {
    inLanes(windows.lanes, windows.batch, [&](Size image, Size end, int) {
      Windows::Frame frame(windows, input, -INFINITY);
      const Size channels = windows.channels, step = windows.step, width = windows.x.output;
      for (const float* dy = second(bases) + image * windows.places * channels; image < end; image++) {
        const float* const x = input ? frame.of(image) : nullptr;
        windows.addUp(result(bases), image, [&](float* dx) {
          for (const Size corner : windows.corners)
            for (Size at = corner; at < corner + width * step; at += step, dy += channels)
              byVectors(channels, [=](Size c, auto v) { body(x ? x + at + c : x, v.load(dy + c), dx + at + c, v); });
        });
      }
    });
  }
};

constexpr auto NO_WEIGHT = [](Size, auto) { return Floats{}; };

struct Depthwise : Channelwise {
  void run(Bases bases) const {
    const auto weight = [filter = second(bases)](Size at, auto v) { return v.load(filter + at); };
    fold(bases, 0, weight, [](Floats sum, Floats x, Floats factor) { return sum + x * factor; });
  }
};

/** Gives a part of the gradient for each lane. */
struct DepthwiseFilterGrad : Channelwise {
  void run(Bases bases) const {
    const Size channels = windows.channels, step = windows.step, size = windows.cells.size() * channels;
    inLanes(windows.lanes, windows.batch * windows.lines, [&](Size line, Size end, int lane) {
      float* const part = scratch<Channelwise>(size);
      fill(part, 0, size);
      for (Windows::Frame frame(windows, first(bases)); line < end; line++) {
        const float *corner = frame.corner(line), *dy = second(bases) + line * windows.x.output * channels;
        alongLine([=, cells = std::span(windows.cells)](auto count, Size i, Size c, auto v) {
          Floats gradients[count];
          repeat<count>([&](int j) { gradients[j] = v.load(dy + (i + j) * channels + c); });
          for (float* total = part + c; const Size cell : cells) {
            Floats sum = v.load(total);
            repeat<count>([&](int j) { sum += gradients[j] * v.load(corner + (i + j) * step + cell + c); });
            v.store(total, sum), total += channels;
          }
        });
      }
      copy(result(bases) + lane * size, part, size);
    });
  }
};

struct MaxPool : Channelwise {
  void run(Bases bases) const {
    fold(bases, -INFINITY, NO_WEIGHT, [](Floats most, Floats x, Floats) { return larger(most, x); });
  }
};

struct SumPool : Channelwise {
  void run(Bases bases) const {
    fold(bases, 0, NO_WEIGHT, [](Floats sum, Floats x, Floats) { return sum + x; });
  }
};

struct MaxPoolGrad : Channelwise {
  void run(Bases bases) const {
    unpool(bases, first(bases), [cells = std::span(windows.cells)](const float* x, Floats left, float* dx, auto v) {
      Floats most = all(-INFINITY);
      for (const Size cell : cells) most = larger(most, v.load(x + cell));
      // The first maximum takes the gradient, and leaves none for the others.
      for (const Size cell : cells) {
        const Floats value = v.load(x + cell), taken = value == most ? left : value != value ? left : all(0);
        v.store(dx + cell, v.load(dx + cell) + taken);
        left = taken != 0 ? all(0) : left;
      }
    });
  }
};

struct SumPoolGrad : Channelwise {
  void run(Bases bases) const {
    unpool(bases, nullptr, [cells = std::span(windows.cells)](const float*, Floats dy, float* dx, auto v) {
      for (const Size cell : cells) v.store(dx + cell, v.load(dx + cell) + dy);
    });
  }
};
