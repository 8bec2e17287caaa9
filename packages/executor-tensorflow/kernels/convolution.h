// Convolutions, as sums of products. With few outputs, LIBXSMM reads the windows where they lie. With many, it pays to
// gather a tile of windows first, and to multiply that by the whole filter.
#pragma once
#include <optional>
#include "product.h"
#include "windows.h"

struct Convolution : Read {
  const Windows windows{in};
  const Size outputs = in.number();
  const Address first{in}, second{in}, result{in};
  const std::vector<Address> bias = in.list<Address>();
  const Size depth = windows.cells.size() * windows.channels, width = windows.x.output;
};

/** c += a · b for each of several pairs of offsets, with c kept in registers. */
class ProductSum {
 public:
  ProductSum(int rows, int columns, int depth, Layout a, bool adds, const std::vector<Size>& aOffsets, Size bStep) {
    const int lda = a.stride, flags = a.isTransposed ? LIBXSMM_GEMM_FLAG_TRANS_B : 0,
              prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    const float alpha = 1, beta = adds;
    code = generated(libxsmm_smmdispatch_reducebatch_offs(columns, rows, depth, &columns, &lda, &columns, &alpha, &beta,
                                                          &flags, &prefetch));
    for (const Size offset : aOffsets)
      right.push_back(left.size() * bStep * sizeof(float)), left.push_back(offset * sizeof(float));
  }

  void run(const float* a, const float* b, float* c, Size first, unsigned long long count) const {
    code(b, a, c, &count, &right[first], &left[first]);
  }

 private:
  libxsmm_smmfunction_reducebatch_offs code;
  std::vector<unsigned long long> left, right;
};

struct DirectConv : Convolution {
  const ProductSum line = ProductSum(width, outputs, windows.channels, {windows.step, false}, !bias.empty(),
                                     windows.cells, windows.channels* outputs);

  void run(Bases bases) const {
    windows.byLines(first(bases), 0, [&](Size place, const float* corner) {
      float* const y = result(bases) + place * outputs;
      if (!bias.empty()) fillRows(y, outputs, bias[0](bases), width, outputs);
      line.run(corner, second(bases), y, 0, windows.cells.size());
    });
  }
};

/** Gives a part of the gradient for each lane. */
struct DirectConvFilterGrad : Convolution {
  /** So many lines are used for each cell of the window in turn, while they are in the nearest cache. */
  const Size band = std::max<Size>(1, 4096 / (width * (windows.step + outputs)));
  const ProductSum cell =
      ProductSum(windows.channels, outputs, width, {windows.step, true}, true, windows.corners, width* outputs);

  void run(Bases bases) const {
    inLanes(windows.lanes, windows.batch * windows.lines, [&](Size line, Size end, int lane) {
      float* const part = result(bases) + lane * depth * outputs;
      fill(part, 0, depth * outputs);
      Windows::Frame frame(windows, first(bases));
      for (Size count; line < end; line += count) {
        const Size image = line / windows.lines, own = line % windows.lines;
        const float *x = frame.of(image), *dy = second(bases) + image * windows.places * outputs;
        count = std::min({band, end - line, windows.lines - own});
        for (Size i = 0; const Size offset : windows.cells)
          cell.run(x + offset, dy, part + i++ * windows.channels * outputs, own, count);
      }
    });
  }
};

/** Takes the windows in tiles of `rows` places. A short last one has a product of its own. */
struct Tiled : Convolution {
  const Size places = windows.batch * windows.places;
  /** A wide filter is packed for each tile, which takes more rows to pay. */
  const Size rows = std::min<Size>(outputs > 128 ? 384 : 96, (places + windows.lanes - 1) / windows.lanes);

  struct Products {
    Product whole;
    std::optional<Product> last;
    const Product& operator[](bool isShort) const { return isShort ? *last : whole; }
  };

  template <class Make>
  Products productsFor(Size count, Make make) const {
    return {make(rows), count % rows ? std::optional(make(count % rows)) : std::nullopt};
  }

  /** Calls `move(offset in the tile, place in the frame, count)` for each stretch of a tile's windows. */
  template <class Corner, class Move>
  void byStretches(Size start, Size count, Corner cornerOf, Move move) const {
    const Size stretch = windows.x.window * windows.channels, step = windows.step, skip = windows.x.window;
    for (Size done = 0, line = start / width, column = start % width; done < count; line++, column = 0) {
      const auto corner = cornerOf(line) + column * step;
      const Size length = std::min(width - column, count - done);
      for (Size i = 0; i < Size(windows.cells.size()); i += skip) {
        const auto cells = corner + windows.cells[i];
        for (Size j = 0, at = done * depth + i * windows.channels, next = depth; j < length; j++, at += next)
          move(at, cells + j * step, stretch);
      }
      done += length;
    }
  }

  /** Calls `body(windows, first place, count, lane)` for each tile. */
  template <class Body>
  void byTiles(const float* input, Body body) const {
    inLanes(windows.lanes, (places + rows - 1) / rows, [&](Size tile, Size end, int lane) {
      Windows::Frame frame(windows, input);
      for (float* const room = scratch<Tiled>(rows * depth); tile < end; tile++) {
        const Size count = std::min(rows, places - tile * rows);
        byStretches(
            tile * rows, count, [&](Size line) { return frame.corner(line); },
            [=](Size at, const float* from, Size length) { copy(room + at, from, length); });
        body(room, tile * rows, count, lane);
      }
    });
  }
};

struct Conv : Tiled {
  const Products products = productsFor(places, [&](Size count) {
    return Product(count, outputs, depth, {depth, false}, {outputs, false}, outputs, !bias.empty());
  });

  void run(Bases bases) const {
    byTiles(first(bases), [&](const float* tile, Size place, Size count, int) {
      float* const y = result(bases) + place * outputs;
      if (!bias.empty()) fillRows(y, outputs, bias[0](bases), count, outputs);
      products[count < rows].run(tile, second(bases), y);
    });
  }
};

/** Gives a part of the gradient for each lane. */
struct ConvFilterGrad : Tiled {
  const Products products = productsFor(places, [&](Size count) {
    return Product(depth, outputs, count, {depth, true}, {outputs, false}, outputs, true);
  });

  void run(Bases bases) const {
    const auto part = [&](int lane) { return result(bases) + lane * depth * outputs; };
    threads.run(windows.lanes, [&](int lane) { fill(part(lane), 0, depth * outputs); });
    byTiles(first(bases), [&](const float* tile, Size place, Size count, int lane) {
      products[count < rows].run(tile, second(bases) + place * outputs, part(lane));
    });
  }
};

/** Takes the output's gradient, and the filter transposed, as `[outputs, depth]`. */
struct ConvInputGrad : Tiled {
  const Products products = productsFor(windows.places, [&](Size count) {
    return Product(count, depth, outputs, {outputs, false}, {depth, false}, depth, false);
  });

  void run(Bases bases) const {
    inLanes(windows.lanes, windows.batch, [&](Size image, Size end, int) {
      for (float* const tile = scratch<Tiled>(rows * depth); image < end; image++) {
        windows.addUp(result(bases), image, [&](float* frame) {
          for (Size place = 0; place < windows.places; place += rows) {
            const Size count = std::min(rows, windows.places - place);
            products[count < rows].run(first(bases) + (image * windows.places + place) * outputs, second(bases), tile);
            byStretches(
                place, count, [&](Size line) { return frame + windows.corners[line]; },
                [=](Size at, float* to, Size length) { addTo(to, tile + at, length); });
          }
        });
      }
    });
  }
};
