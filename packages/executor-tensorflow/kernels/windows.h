// A window that slides over `[batch, depth, height, width, channels]`. Each image is first copied into a frame of
// padding, in the cache, so that every place of the window is like every other.
#pragma once
#include "threads.h"
#include "words.h"

struct Windows : Read {
  /** The input's cells lie `spacing` apart in the frame, from `padding` on. */
  struct Side : Read {
    const Size input = in.number(), output = in.number(), window = in.number();
    const Size stride = in.number(), padding = in.number(), spacing = in.number();
    const Size framed = std::max(padding + (input - 1) * spacing + 1, (output - 1) * stride + window);
  };

  const Size lanes = in.number(), batch = in.number(), channels = in.number();
  const Side z{in}, y{in}, x{in};
  const Size inputSize = z.input * y.input * x.input * channels, frameSize = z.framed * y.framed * x.framed * channels;
  /** A line is the places along the width. */
  const Size lines = z.output * y.output, places = lines * x.output, step = x.stride * channels;
  const bool isPadded = frameSize != inputSize;
  /** Where each cell of the window is, from its corner, and where each line's first corner is. */
  const std::vector<Size> cells = offsets(z.window, y.window, x.window, 1, 1),
                          corners = offsets(z.output, y.output, 1, z.stride, y.stride);

  std::vector<Size> offsets(Size deep, Size high, Size wide, Size zStep, Size yStep) const {
    std::vector<Size> result;
    for (Size k = 0; k < deep; k++)
      for (Size j = 0; j < high; j++)
        for (Size i = 0; i < wide; i++)
          result.push_back(((k * zStep * y.framed + j * yStep) * x.framed + i) * channels);
    return result;
  }

  /** Calls `body(offset in the image, offset in the frame, count)` for each stretch that both have in one piece. */
  template <class Body>
  void byStretches(Body body) const {
    const Size length = x.spacing == 1 ? x.input * channels : channels;
    for (Size k = 0, at = 0; k < z.input; k++)
      for (Size j = 0; j < y.input; j++) {
        const Size line = (z.padding + k * z.spacing) * y.framed + y.padding + j * y.spacing;
        for (Size i = 0; i < x.input * channels; i += length, at += length)
          body(at, (line * x.framed + x.padding) * channels + i * x.spacing, length);
      }
  }

  /** One lane's framed copy of the image that it is at. */
  class Frame {
   public:
    Frame(const Windows& windows, const float* input, float filler = 0) : windows(windows), input(input) {
      if (windows.isPadded) fill(room = scratch<Frame>(windows.frameSize), filler, windows.frameSize);
    }

    const float* of(Size image) {
      const float* const source = input + image * windows.inputSize;
      if (!room) return source;
      if (image != held)
        windows.byStretches([&](Size at, Size to, Size count) { copy(room + to, source + at, count); });
      return held = image, room;
    }

    /** The first corner of a line, counted through the batch. */
    const float* corner(uint32_t line) {
      return of(line / uint32_t(windows.lines)) + windows.corners[line % uint32_t(windows.lines)];
    }

   private:
    const Windows& windows;
    const float* const input;
    float* room = nullptr;
    Size held = -1;
  };

  /** Calls `body(place, corner)` for the first place of each line, in lanes. */
  template <class Body>
  void byLines(const float* input, float filler, Body body) const {
    inLanes(lanes, batch * lines, [&](Size first, Size end, int) {
      Frame frame(*this, input, filler);
      for (Size line = first; line < end; line++) body(line * x.output, frame.corner(line));
    });
  }

  /** For an input's gradient: `body(image, frame)` adds into a frame of zeros. */
  template <class Body>
  void addUp(float* gradient, Size image, Body body) const {
    float* const target = gradient + image * inputSize;
    float* const frame = isPadded ? scratch<Windows>(frameSize) : target;
    fill(frame, 0, frameSize);
    body(frame);
    if (isPadded) byStretches([&](Size at, Size from, Size count) { copy(target + at, frame + from, count); });
  }
};
