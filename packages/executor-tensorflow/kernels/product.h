// Matrix products. LIBXSMM generates the code for a tile; here they are cut into tiles that fit the caches.
#pragma once
#include <libxsmm.h>
#include <stdexcept>
#include "threads.h"
#include "words.h"

/** How the matrix of a factor lies in memory. */
struct Layout {
  Size stride;
  bool isTransposed;
  Size offset(Size row, Size column) const { return isTransposed ? column * stride + row : row * stride + column; }
};

template <class Code>
inline Code generated(Code code) {
  return code ? code : throw std::runtime_error("LIBXSMM has no room for more code");
}

/** c = a · b, or c += a · b, on one thread. */
class Product {
 public:
  Product(Size rows, Size columns, Size depth, Layout a, Layout b, Size cStride, bool adds)
      : rows(rows), columns(columns), depth(depth), a(a), b(b), cStride(cStride) {
    // Long strides, powers of two above all, make a tile's lines push each other out of the cache.
    packsA = a.isTransposed && a.stride > 2 * ROWS && columns > PANEL;
    packsB = b.isTransposed || (b.stride > 2 * PANEL && rows > 32);
    for (int m = 0; m < 2; m++)
      for (int n = 0; n < 2; n++)
        for (int k = 0; k < 3; k++) {
          const Size height = m ? rows % ROWS : rows / ROWS ? ROWS : 0;
          const Size width = n ? columns % PANEL : columns / PANEL ? PANEL : 0;
          const Size length = k == 0 ? slab : k == 1 ? (depth >= 2 * slab) * slab : depth % slab;
          if (height && width && length) tiles[m][n][k] = generate(height, width, length, adds || k > 0);
        }
  }

  void run(const float* x, const float* y, float* z) const {
    float* const packedA = packsA ? scratch<Layout>(ROWS * slab) : nullptr;
    float* const packedB = packsB ? scratch<Product>(std::min(BAND, columns + PANEL) * slab) : nullptr;
    for (Size band = 0; band < columns; band += BAND)
      for (Size k = 0; k < depth; k += slab) {
        const Size length = std::min(slab, depth - k), end = std::min(columns, band + BAND);
        for (Size m = 0; m < rows; m += ROWS) {
          const Size height = std::min(ROWS, rows - m);
          const float* left = x + a.offset(m, k);
          if (packsA) left = pack(packedA, left, {a.stride, false}, length, height);
          for (Size n = band; n < end; n += PANEL) {
            const Size width = std::min(PANEL, columns - n);
            float* const panel = packsB ? packedB + (n - band) * length : nullptr;
            if (packsB && m == 0) pack(panel, y + b.offset(k, n), b, length, width);
            const auto tile = tiles[height < ROWS][width < PANEL][k == 0 ? 0 : length == slab ? 1 : 2];
            tile(packsB ? panel : y + b.offset(k, n), left, z + m * cStride + n);
          }
        }
      }
  }

 private:
  static constexpr Size ROWS = 96, PANEL = 64, BAND = 512, MAX_SLAB = 256;

  static float* pack(float* to, const float* from, Layout layout, Size height, Size width) {
    if (layout.isTransposed) transpose(to, width, from, layout.stride, width, height);
    else
      for (Size row = 0; row < height; row++) copy(to + row * width, from + row * layout.stride, width);
    return to;
  }

  /** LIBXSMM's matrices go column by column, so the factors change places. */
  libxsmm_smmfunction generate(int height, int width, int length, bool adds) const {
    const int lda = packsA ? height : a.stride, ldb = packsB ? width : b.stride, ldc = cStride;
    const int flags = a.isTransposed ? LIBXSMM_GEMM_FLAG_TRANS_B : 0, prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    const float alpha = 1, beta = adds;
    return generated(libxsmm_smmdispatch(width, height, length, &ldb, &lda, &ldc, &alpha, &beta, &flags, &prefetch));
  }

  const Size rows, columns, depth;
  const Layout a, b;
  const Size cStride, slabs = (depth + MAX_SLAB - 1) / MAX_SLAB, slab = (depth + slabs - 1) / slabs;
  bool packsA, packsB;
  /** By whether it is the last, short one of its axis; and for the depth, whether it is the first, another or that. */
  libxsmm_smmfunction tiles[2][2][3] = {};
};

inline void fillRows(float* to, Size stride, const float* row, Size rows, Size columns) {
  for (Size i = 0; i < rows; i++) copy(to + i * stride, row, columns);
}

/** One lane's share of a batch of products: some of the batch, or some rows or columns of each. */
struct ProductShare : Read {
  struct Operand : Read {
    const Address address{in};
    const Layout layout{in.number(), in.number() != 0};
    const std::vector<Axis> batch = in.list<Axis>();
    float* operator()(Bases bases, Size index) const { return address(bases) + offsetOf(batch, index); }
  };

  const Size first = in.number(), end = in.number(), rows = in.number(), columns = in.number(), depth = in.number();
  const Operand a{in}, b{in}, c{in};
  const std::vector<Address> bias = in.list<Address>();
  const Product product{rows, columns, depth, a.layout, b.layout, c.layout.stride, !bias.empty()};

  void run(Bases bases) const {
    for (Size i = first; i < end; i++) {
      if (!bias.empty()) fillRows(c(bases, i), c.layout.stride, bias[0](bases), rows, columns);
      product.run(a(bases, i), b(bases, i), c(bases, i));
    }
  }
};

struct MatMul : Read {
  const std::vector<ProductShare> shares = in.list<ProductShare>();

  void run(Bases bases) const {
    threads.run(shares.size(), [&](int lane) { shares[lane].run(bases); });
  }
};

/** A batch of matrices, each copied to its transpose. */
struct Transpose : Read {
  static constexpr Size BAND = 32;
  const Size lanes = in.number(), count = in.number(), rows = in.number(), columns = in.number();
  const ProductShare::Operand from{in}, to{in};

  void run(Bases bases) const {
    const Size bands = (rows + BAND - 1) / BAND, stride = from.layout.stride;
    inLanes(lanes, count * bands, [&](Size first, Size end, int) {
      for (Size i = first; i < end; i++) {
        const Size matrix = i / bands, row = i % bands * BAND, height = std::min(BAND, rows - row);
        transpose(to(bases, matrix) + row, to.layout.stride, from(bases, matrix) + row * stride, stride, height,
                  columns);
      }
    });
  }
};
