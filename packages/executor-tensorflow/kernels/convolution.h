// Convolutions, as products of the filter and a few hundred windows at a time, which are gathered in the cache.
#pragma once
#include <optional>
#include "product.h"
#include "windows.h"

/** The windows of a lane go in tiles of `rows` places. A short last one has a product of its own. */
struct Tiled : Read {
  const Windows windows{in};
  const Size outputs = in.number(), rows = in.number();
  const Size depth = windows.windowSize, places = windows.batch * windows.places;

  float* room() const { return scratch<Tiled>(rows * depth); }

  const float* gather(const float* input, Size first, Size end) const {
    float* const patches = room();
    windows.visit(first, end, [=, depth = depth](Size place, Size corner, const Cells& cells) {
      float* const patch = patches + (place - first) * depth;
      if (!cells.isWhole) fill(patch, 0, depth);
      for (const auto [offset, at, length] : cells.joined) copy(patch + at, input + (corner + offset), length);
    });
    return patches;
  }

  struct Products {
    Product whole;
    std::optional<Product> last;
    const Product& operator[](bool isShort) const { return isShort ? *last : whole; }
  };

  template <class Make>
  Products productsFor(Size count, Make make) const {
    return {make(rows), count % rows ? std::optional(make(count % rows)) : std::nullopt};
  }

  /** Calls `body(first, count, lane)` for each tile. */
  template <class Body>
  void byTiles(Body body) const {
    inLanes(windows.lanes, (places + rows - 1) / rows, [&](Size first, Size end, int lane) {
      for (Size tile = first; tile < end; tile++) body(tile * rows, std::min(rows, places - tile * rows), lane);
    });
  }
};

struct Conv : Tiled {
  const Address x{in}, filter{in}, y{in};
  const std::vector<Address> bias = in.list<Address>();
  const Products products = productsFor(places, [&](Size count) {
    return Product(count, outputs, depth, {depth, false}, {outputs, false}, outputs, !bias.empty());
  });

  void run(Bases bases) const {
    byTiles([&](Size first, Size count, int) {
      float* const result = y(bases) + first * outputs;
      if (!bias.empty()) fillRows(result, outputs, bias[0](bases), count, outputs);
      products[count < rows].run(gather(x(bases), first, first + count), filter(bases), result);
    });
  }
};

/** Gives a part of the gradient for each lane. */
struct ConvFilterGrad : Tiled {
  const Address x{in}, dy{in}, parts{in};
  const Products products = productsFor(places, [&](Size count) {
    return Product(depth, outputs, count, {depth, true}, {outputs, false}, outputs, true);
  });

  void run(Bases bases) const {
    const auto part = [&](int lane) { return parts(bases) + lane * depth * outputs; };
    threads.run(windows.lanes, [&](int lane) { fill(part(lane), 0, depth * outputs); });
    byTiles([&](Size first, Size count, int lane) {
      products[count < rows].run(gather(x(bases), first, first + count), dy(bases) + first * outputs, part(lane));
    });
  }
};

/** Takes the filter transposed, as `[outputs, depth]`. */
struct ConvInputGrad : Tiled {
  const Address dy{in}, filter{in}, dx{in};
  const Products products = productsFor(windows.places, [&](Size count) {
    return Product(count, depth, outputs, {outputs, false}, {depth, false}, depth, false);
  });

  void run(Bases bases) const {
    float* const result = dx(bases);
    windows.byImages(result, [&](Size start, Size end) {
      float* const patches = room();
      for (Size first = start; first < end; first += rows) {
        products[end - first < rows].run(dy(bases) + first * outputs, filter(bases), patches);
        windows.visit(first, std::min(end, first + rows), [&](Size place, Size corner, const Cells& cells) {
          for (const auto [offset, at, length] : cells.joined)
            addTo(result + (corner + offset), patches + (place - first) * depth + at, length);
        });
      }
    });
  }
};
