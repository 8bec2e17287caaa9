// A window that slides over `[batch, depth, height, width, channels]`.
#pragma once
#include <map>
#include "threads.h"
#include "words.h"

/** The cells of the window that lie inside the input, at one of its places. */
struct Cells {
  /** `offset` is in the input, from the window's corner; `place` is in the window, row by row. Both count floats. */
  struct Stretch {
    int32_t offset, place, length;
  };
  /** One for each cell, and the same with neighbours joined. */
  std::vector<Stretch> each, joined;
  bool isWhole;
};

struct Windows : Read {
  struct Side : Read {
    const Size input = in.number(), output = in.number(), window = in.number();
    const Size stride = in.number(), padding = in.number();
    Size corner(Size place) const { return place * stride - padding; }
  };

  const Size lanes = in.number(), batch = in.number(), channels = in.number();
  const Side z{in}, y{in}, x{in};
  const Size inputSize = z.input * y.input * x.input * channels, places = z.output * y.output * x.output;
  const Size windowSize = z.window * y.window * x.window * channels;

  /** Calls `body(place, offset of the corner in the input, cells)` for some places, counted through the batch. */
  template <class Body>
  [[gnu::always_inline]] void visit(Size first, Size end, Body body) const {
    Size column = first % x.output, line = first / x.output % lines.size(), image = first / places;
    for (Size place = first; place < end; column = 0) {
      const Line& at = lines[line];
      const Size start = image * inputSize + at.corner, step = x.stride * channels;
      for (const Size last = std::min(x.output, column + end - place); column < last; column++)
        body(place++, start + column * step, *(*at.cells)[column]);
      if (++line == Size(lines.size())) line = 0, image++;
    }
  }

  /** The same for all places, in lanes. */
  template <class Body>
  void visitAll(Body body) const {
    inLanes(lanes, batch * places, [&](Size first, Size end, int) { visit(first, end, body); });
  }

  /** For gradients that are added into the input's: `body(first, end)` gets each image, after it was cleared. */
  template <class Body>
  void byImages(float* dx, Body body) const {
    inLanes(lanes, batch, [&](Size first, Size end, int) {
      for (Size i = first; i < end; i++) fill(dx + i * inputSize, 0, inputSize), body(i * places, (i + 1) * places);
    });
  }

  // Places differ only near the edges, so few sets of cells serve them all.
  using Clip = std::pair<Size, Size>;
  struct Line {
    Size corner;
    const std::vector<const Cells*>* cells;
  };
  std::map<std::tuple<Clip, Clip, Clip>, Cells> cellsByClip = {};
  std::map<std::pair<Clip, Clip>, std::vector<const Cells*>> cellsByLine = {};
  const std::vector<Line> lines = makeLines();

  static Clip clip(const Side& side, Size place) {
    return {std::max<Size>(0, -side.corner(place)), std::min(side.window, side.input - side.corner(place))};
  }

  std::vector<Line> makeLines() {
    std::vector<Line> result;
    for (Size k = 0; k < z.output; k++)
      for (Size j = 0; j < y.output; j++) {
        auto& cells = cellsByLine[{clip(z, k), clip(y, j)}];
        for (Size i = cells.size(); i < x.output; i++) cells.push_back(&cellsOf(clip(z, k), clip(y, j), clip(x, i)));
        result.push_back({((z.corner(k) * y.input + y.corner(j)) * x.input + x.corner(0)) * channels, &cells});
      }
    return result;
  }

  const Cells& cellsOf(Clip deep, Clip high, Clip wide) {
    const auto [entry, isNew] = cellsByClip.try_emplace({deep, high, wide});
    Cells& cells = entry->second;
    if (!isNew) return cells;
    for (Size k = deep.first; k < deep.second; k++)
      for (Size j = high.first; j < high.second; j++) {
        const auto stretch = [&](Size i, Size count) {
          return Cells::Stretch{int32_t(((k * y.input + j) * x.input + i) * channels),
                                int32_t(((k * y.window + j) * x.window + i) * channels), int32_t(count * channels)};
        };
        cells.joined.push_back(stretch(wide.first, wide.second - wide.first));
        for (Size i = wide.first; i < wide.second; i++) cells.each.push_back(stretch(i, 1));
      }
    cells.isWhole = Size(cells.each.size()) * channels == windowSize;
    return cells;
  }
};
