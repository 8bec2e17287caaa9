// This file multiplies matrices on one thread. A block of the right factor is packed into panels, each one tile wide,
// that stay in the L2 cache. The rows of the left factor then pass over that block, a tile at a time.
#pragma once
#include "pairs.h"
#include "rows.h"
#include "thin-tile.h"
#include "transpose.h"

/** Maps a matrix's row or column number to an offset, either with one `stride` or through several `axes`. */
struct Index {
  Size stride;
  const List<Axis>* axes = nullptr;
  Size first = 0;

  static Index of(const List<Axis>& axes, Size first) {
    return {axes.count > 0 ? axes[axes.count - 1].stride : 1, axes.count > 1 ? &axes : nullptr, first};
  }

  bool isContiguous() const { return !axes && stride == 1; }
  Size offset(Size place) const { return axes ? offsetOf(*axes, first + place) : (first + place) * stride; }

  /** Calls `body(index - start, offset, count)` for each run of indices whose offsets are `stride` apart. */
  template <class Body>
  void byRuns(Size start, Size count, Body body) const {
    if (!axes) return body(0, offset(start), count);
    const Size length = (*axes)[axes->count - 1].size;
    for (Size done = 0, skipped = (first + start) % length, size; done < count; done += size, skipped = 0)
      body(done, offset(start + done), size = least(length - skipped, count - done));
  }

  void list(Size* offsets, Size start, Size count) const {
    byRuns(start, count, [=, step = stride](Size at, Size from, Size size) {
      for (Size i = 0; i < size; i++) offsets[at + i] = from + i * step;
    });
  }
};

/** Only a right factor may have 16-bit elements. The columns of a right factor or a result must lie along one axis. */
struct Matrix {
  const float* start = nullptr;
  Index rows{0}, columns{1};
  ElementType type = ElementType::float32;

  Matrix transposed() const { return {start, columns, rows, type}; }
};

inline Matrix rowMajor(const float* start, Size stride) { return {start, {stride}}; }

/** c = a · b + addend, where the addend may be missing, or be c itself. */
struct Product {
  Size rows, columns, depth;
  Matrix a, b, c, addend = {};
  bool roundsFactors = false;

  /** The scratch memory has PRODUCT_SCRATCH elements. */
  void run(float* scratch) const {
    if (rows <= MAX_DOT_ROWS && a.columns.isContiguous() && b.rows.isContiguous() && depth >= WIDTH)
      withElements(b.start, b.type, [this](auto* right) { runAsDots(right); });
    else if (HAS_PAIRS && roundsFactors) runInBlocks<HAS_PAIRS>(Arena{scratch});
    else runInBlocks<false>(Arena{scratch});
  }

 private:
  static constexpr Size MAX_DOT_ROWS = 4, GROUP = 2 * rowsOfTile(TILE_VECTORS), STRIPE = 120, MAX_SLAB = 1152, MIN_BAND = 256;
  static_assert(BLOCK_SIZE + MAX_SLAB * (STRIPE + 4) + 8 * STRIPE <= PRODUCT_SCRATCH);

  float* result() const { return const_cast<float*>(c.start) + c.columns.offset(0); }

  /**
   * Cuts the depth (the summed axis) into slabs, the columns into bands and the rows into stripes. One slab of one band
   * is the block of b that stays in the cache.
   */
  template <bool IN_PAIRS>
  void runInBlocks(Arena arena) const {
    const Size longest = least(MAX_SLAB, BLOCK_SIZE / least(MIN_BAND, roundUp(columns, PANEL)) / 16 * 16);
    const Size slabs = (depth + longest - 1) / longest, slab = roundUp((depth + slabs - 1) / slabs, 16);
    const Size bands = (columns - 1) / (BLOCK_SIZE / slab / PANEL * PANEL) + 1, band = roundUp((columns - 1) / bands + 1, PANEL);
    Size *const aDepth = arena.take<Size>(slab), *const stripeDepth = arena.take<Size>(slab);
    Size *const aRows = arena.take<Size>(STRIPE), *const cRows = arena.take<Size>(STRIPE), *const addendRows = arena.take<Size>(STRIPE);
    float *const block = arena.take(band * slab), *const stripe = arena.next;
    // Long strides, above all powers of two, make a tile's cache lines evict each other, so such factors are packed.
    const bool packsA = !IN_PAIRS && a.rows.stride == 1 && a.columns.stride > STRIPE && columns > PANEL;
    const bool packsB = IN_PAIRS || b.type != ElementType::float32 || b.rows.axes || !b.columns.isContiguous() ||
                        columns % WIDTH != 0 || (rows > 96 && b.rows.stride > 2 * PANEL && b.rows.stride % 32 != 16);

    for (Size column = 0; column < columns; column += band) {
      const Size width = least(band, columns - column);
      for (Size k = 0; k < depth; k += slab) {
        const Size length = least(slab, depth - k), panel = least(PANEL, roundUp(width, WIDTH));
        Tile tile{a.start, aRows, aDepth, block, panel, length, 0, result() + column, cRows, nullptr, cRows};
        if (packsB) withElements(b.start, b.type, [&](auto* right) { pack(block, panel, right, k, length, column, width); });
        else tile.b = b.start + b.rows.offset(k) + b.columns.offset(column), tile.bStride = b.rows.stride;
        if (k > 0) tile.addend = tile.c;
        else if (addend.start) tile.addend = addend.start + addend.columns.offset(column), tile.addendRows = addendRows;
        a.columns.list(aDepth, k, length);
        if (packsA) Index{GROUP}.list(stripeDepth, 0, length), tile.a = stripe, tile.aDepth = stripeDepth;
        if (IN_PAIRS) {
          tile.depth = pairBlock(block, panel, length, width), tile.a = stripe, tile.aDepth = stripeDepth;
          Index{a.rows.stride == 1 ? STRIPE : 1}.list(stripeDepth, 0, tile.depth);
        }

        for (Size row = 0; row < rows; row += STRIPE) {
          const Size height = least(STRIPE, rows - row);
          a.rows.list(aRows, row, height);
          if (packsA) packStripe(stripe, aRows, height, aDepth, length);
          if (IN_PAIRS) pairStripe(stripe, aRows, row, height, aDepth, k, length);
          c.rows.list(cRows, row, height);
          if (tile.addendRows == addendRows) addend.rows.list(addendRows, row, height);
          if (HAS_THIN_TILES && !IN_PAIRS && width <= WIDTH) multiplyThinTiles(tile, height, width);
          else multiplyTiles<IN_PAIRS>(tile, height, width, packsB ? panel * tile.depth : PANEL);
        }
      }
    }
  }

  /** Packs a stripe of a, so that each tile's elements are contiguous. `offsets` then points at the packed rows. */
  void packStripe(float* stripe, Size* offsets, Size height, const Size* depths, Size length) const {
    for (Size first = 0; first < height; first += GROUP) {
      const Size count = least(GROUP, height - first);
      float* const to = stripe + first * length;
      const float* const from = a.start + offsets[first];
      if (count == GROUP && isRun(offsets + first)) {
        for (Size k = 0; k < length; k++) {
          __builtin_prefetch(from + depths[k] + 24);
          memcpy(to + k * GROUP, from + depths[k], GROUP * sizeof(float));
        }
      } else {
        for (Size k = 0; k < length; k++)
          for (Size i = 0; i < count; i++) to[k * GROUP + i] = a.start[offsets[first + i] + depths[k]];
      }
      for (Size i = 0; i < count; i++) offsets[first + i] = first * length + i;
    }
  }

  /** Packs neighbouring rows of a block into bfloat16 pairs, in place, and returns the halved depth. */
  static Size pairBlock(float* block, Size panel, Size length, Size width) {
    float* to = block;
    for (const float* from = block; from < block + roundUp(width, panel) * length; from += panel * length)
      for (Size k = 0; k < length; k += 2, to += panel) pairLines(to, from + k * panel, k + 1 < length ? from + (k + 1) * panel : nullptr, panel);
    return (length + 1) / 2;
  }

  /** Packs a stripe of a into bfloat16 pairs, along its contiguous axis. `offsets` then points at the packed rows. */
  void pairStripe(float* stripe, Size* offsets, Size row, Size height, const Size* depths, Size k, Size length) const {
    if (a.rows.stride == 1) {
      a.rows.byRuns(row, height, [=, left = a.start](Size at, Size offset, Size count) {
        for (Size i = 0; i < length; i += 2)
          pairLines(stripe + i / 2 * STRIPE + at, left + offset + depths[i], i + 1 < length ? left + offset + depths[i + 1] : nullptr, count);
      });
      return Index{1}.list(offsets, 0, height);
    }
    const Size stride = roundUp(length, 2 * WIDTH) / 2 | 16;
    float* const line = stripe + STRIPE * stride;
    for (Size i = 0; i < height; i++) {
      const float* const from = a.start + offsets[i];
      if (a.columns.stride != 1) {
        for (Size j = 0; j < length; j++) line[j] = from[depths[j]];
      } else if (a.columns.axes) a.columns.byRuns(k, length, [=](Size at, Size offset, Size count) { copy(line + at, from + offset, count); });
      pairNeighbours(stripe + (offsets[i] = i * stride), a.columns.isContiguous() ? from + depths[0] : line, length);
    }
  }

  static bool isRun(const Size* offsets) {
    for (Size i = 1; i < GROUP; i++)
      if (offsets[i] != offsets[0] + i) return false;
    return true;
  }

  /** Copies a block of b into panels, each of which has `length` rows of `panel` floats. */
  template <class Element>
  void pack(float* block, Size panel, const Element* right, Size k, Size length, Size column, Size width) const {
    const Size down = b.rows.stride, along = b.columns.stride, panelSize = panel * length;
    // The last panel is zeroed first, since stale data in its unused lanes could be denormal, which may be slow.
    if (width % WIDTH != 0) fill(block + width / panel * panelSize, 0, panelSize);
    b.rows.byRuns(k, length, [&](Size at, Size offset, Size count) {
      const Element* const from = right + offset + b.columns.offset(column);
      float* const to = block + at * panel;
      if (along == 1) {
        for (Size i = 0; i < count; i++)
          for (Size j = 0, p = i * panel; j < width; j += panel, p += panelSize) copy(to + p, from + i * down + j, least(panel, width - j));
        return;
      }
      for (Size j = 0; j < width; j += panel) {
        const Size size = least(panel, width - j);
        if (down == 1) transpose(to + j * length, panel, from + j * along, along, size, count);
        else {
          for (Size i = 0; i < count; i++)
            for (Size n = 0; n < size; n++) to[j * length + i * panel + n] = valueOf(from + i * down + (j + n) * along);
        }
      }
    });
  }

  /** Uses plain dot products. With few rows, as in text generation, packing b would take longer than multiplying. */
  template <class Element>
  void runAsDots(const Element* right) const {
    constexpr int TOGETHER = 4;
    const Size along = b.columns.stride;
    right += b.rows.offset(0) + b.columns.offset(0);
    for (Size column = 0; column < columns; column += TOGETHER) {
      const Size count = least(TOGETHER, columns - column);
      const Element* lines[TOGETHER];
      UNROLL for (int j = 0; j < TOGETHER; j++) lines[j] = right + (column + least(j, count - 1)) * along;
      for (Size row = 0; row < rows; row++) {
        const float* const left = a.start + a.rows.offset(row) + a.columns.offset(0);
        Floats sums[TOGETHER] = {};
        byVectors(depth, [&](Size k, auto v) __attribute__((always_inline)) {
          UNROLL for (int j = 0; j < TOGETHER; j++) {
            __builtin_prefetch(lines[j] + 2 * TOGETHER * along + k);
            sums[j] += v.load(left + k) * v.load(lines[j] + k);
          }
        });
        const float* const more = addend.start ? addend.start + addend.rows.offset(row) + addend.columns.offset(column) : nullptr;
        UNROLL for (int j = 0; j < TOGETHER; j++)
          if (j < count) result()[c.rows.offset(row) + column + j] = across(sums[j], SUM) + (more ? more[j] : 0);
      }
    }
  }
};
