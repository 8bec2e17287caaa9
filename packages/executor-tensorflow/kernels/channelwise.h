// Windows that keep each channel apart: depthwise convolution and pooling.
#pragma once
#include "functions.h"
#include "windows.h"

/** Each takes two values and writes a third. Pooling leaves out the second. */
struct Channelwise : Read {
  const Windows windows{in};
  const Address first{in}, second{in}, result{in};

  /** Makes a body for `Windows::visit` out of `body(place · channels, corner, cells, channel, vector)`. */
  template <class Body>
  auto byChannels(Body body) const {
    return [=, channels = windows.channels](Size place, Size corner, const Cells& cells) {
      byVectors(channels, [&](Size c, auto v) { body(place * channels + c, corner + c, cells.each, c, v); });
    };
  }
};

struct Depthwise : Channelwise {
  void run(Bases bases) const {
    const float *x = first(bases), *filter = second(bases);
    windows.visitAll(byChannels([=, y = result(bases)](Size at, Size corner, auto& cells, Size c, auto v) {
      Floats sum = {};
      for (const auto& cell : cells) sum += v.load(x + (corner + cell.offset)) * v.load(filter + cell.place + c);
      v.store(y + at, sum);
    }));
  }
};

struct DepthwiseInputGrad : Channelwise {
  void run(Bases bases) const {
    const float *dy = first(bases), *filter = second(bases);
    float* const dx = result(bases);
    const auto body = byChannels([=](Size at, Size corner, auto& cells, Size c, auto v) {
      const Floats gradient = v.load(dy + at);
      for (const auto [offset, place, _] : cells)
        v.store(dx + (corner + offset), v.load(dx + (corner + offset)) + gradient * v.load(filter + place + c));
    });
    windows.byImages(dx, [&](Size start, Size end) { windows.visit(start, end, body); });
  }
};

/** Gives a part of the gradient for each lane. */
struct DepthwiseFilterGrad : Channelwise {
  void run(Bases bases) const {
    const float *x = first(bases), *dy = second(bases);
    inLanes(windows.lanes, windows.batch * windows.places, [&](Size start, Size end, int lane) {
      float* const part = scratch<Channelwise>(windows.windowSize);
      fill(part, 0, windows.windowSize);
      windows.visit(start, end, byChannels([=](Size at, Size corner, auto& cells, Size c, auto v) {
        const Floats gradient = v.load(dy + at);
        for (const auto [offset, place, _] : cells)
          v.store(part + place + c, v.load(part + place + c) + gradient * v.load(x + (corner + offset)));
      }));
      copy(result(bases) + lane * windows.windowSize, part, windows.windowSize);
    });
  }
};

template <class Vector>
inline Floats windowMaximum(const float* x, Size corner, const std::vector<Cells::Stretch>& cells, Vector v) {
  Floats most = all(-INFINITY);
  for (const auto& cell : cells) most = larger(most, v.load(x + (corner + cell.offset)));
  return most;
}

struct MaxPool : Channelwise {
  void run(Bases bases) const {
    windows.visitAll(byChannels([x = first(bases), y = result(bases)](Size at, Size corner, auto& cells, Size, auto v) {
      v.store(y + at, windowMaximum(x, corner, cells, v));
    }));
  }
};

struct MaxPoolGrad : Channelwise {
  void run(Bases bases) const {
    const float *x = first(bases), *dy = second(bases);
    float* const dx = result(bases);
    const auto body = byChannels([=](Size at, Size corner, auto& cells, Size, auto v) {
      const Floats most = windowMaximum(x, corner, cells, v);
      // The first maximum takes the gradient, and leaves none for the others.
      Floats left = v.load(dy + at);
      for (const auto [offset, place, _] : cells) {
        const Floats value = v.load(x + (corner + offset));
        const Ints takes = (value == most) | (value != value);
        v.store(dx + (corner + offset), v.load(dx + (corner + offset)) + (takes ? left : all(0)));
        left = takes ? all(0) : left;
      }
    });
    windows.byImages(dx, [&](Size start, Size end) { windows.visit(start, end, body); });
  }
};

struct MeanPool : Channelwise {
  void run(Bases bases) const {
    windows.visitAll(byChannels([x = first(bases), y = result(bases)](Size at, Size corner, auto& cells, Size, auto v) {
      Floats sum = {};
      for (const auto& cell : cells) sum += v.load(x + (corner + cell.offset));
      v.store(y + at, sum / float(cells.size()));
    }));
  }
};

struct MeanPoolGrad : Channelwise {
  void run(Bases bases) const {
    float* const dx = result(bases);
    const auto body = byChannels([=, dy = second(bases)](Size at, Size corner, auto& cells, Size, auto v) {
      const Floats share = v.load(dy + at) / float(cells.size());
      for (const auto [offset, place, _] : cells) v.store(dx + (corner + offset), v.load(dx + (corner + offset)) + share);
    });
    windows.byImages(dx, [&](Size start, Size end) { windows.visit(start, end, body); });
  }
};
