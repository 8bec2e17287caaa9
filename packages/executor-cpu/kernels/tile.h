// This is the innermost loop of matrix products. It sums a tile, a few rows by a few vectors, in registers.
#pragma once
#include "vectors.h"

/** c = a · b + addend. The element (i, k) of a is `a[aRows[i] + aDepth[k]]`, so a may be a convolution's windows. */
struct Tile {
  const float* a;
  const Size *aRows, *aDepth;
  /** Whole vectors are read from b, even where c is narrower. */
  const float* b;
  Size bStride, depth, width;
  float* c;
  const Size* cRows;
  /** The addend may be null, or c itself. */
  const float* addend;
  const Size* addendRows;
};

/** A panel of the right factor has as many columns as the widest tile. */
constexpr Size PANEL = TILE_VECTORS * WIDTH;
/** With more rows, the pointers to the rows of a would not fit the registers. */
constexpr int MAX_TILE_ROWS = 8;

constexpr int rowsOfTile(int vectors) { return int(least(MAX_TILE_ROWS, TILE_SUMS / vectors)); }

template <int ROWS, int VECTORS>
ALWAYS_INLINE void storeTile(const Tile& tile, const Floats (&sums)[ROWS][VECTORS]) {
  const float* const addend = tile.addend;
  const Part last{int(tile.width - (VECTORS - 1) * WIDTH)};
  UNROLL for (int i = 0; i < ROWS; i++) {
    float* const c = tile.c + tile.cRows[i];
    const float* const more = addend ? addend + tile.addendRows[i] : nullptr;
    UNROLL for (int j = 0; j < VECTORS; j++) {
      const Size at = j * WIDTH;
      if (j < VECTORS - 1 || last.count == WIDTH) Whole{}.store(c + at, addend ? sums[i][j] + Whole{}.load(more + at) : sums[i][j]);
      else last.store(c + at, addend ? sums[i][j] + last.load(more + at) : sums[i][j]);
    }
  }
}

template <int ROWS, int VECTORS, bool IN_PAIRS>
void multiplyTile(const Tile& tile) {
  Floats sums[ROWS][VECTORS] = {};
  const float* rows[ROWS];
  UNROLL for (int i = 0; i < ROWS; i++) {
    rows[i] = tile.a + tile.aRows[i];
    UNROLL for (int j = 0; j < VECTORS * WIDTH; j += 16) __builtin_prefetch(tile.c + tile.cRows[i] + j, 1);
  }
  const float* b = tile.b;
  const Size bStride = tile.bStride;
  for (const Size *k = tile.aDepth, *const end = k + tile.depth; k < end; k++, b += bStride) {
    Floats right[VECTORS];
    UNROLL for (int j = 0; j < VECTORS; j++) right[j] = Whole{}.load(b + j * WIDTH);
    UNROLL for (int i = 0; i < ROWS; i++) {
      const Floats left = all(rows[i][*k]);
      UNROLL for (int j = 0; j < VECTORS; j++) {
        if constexpr (IN_PAIRS) addPairs(sums[i][j], left, right[j]);
        else sums[i][j] += left * right[j];
      }
    }
  }

  storeTile(tile, sums);
}

/** This table holds a `multiplyTile` for each size of tile, indexed by the number of vectors and then of rows. */
template <bool IN_PAIRS>
struct Tiles {
  void (*of[TILE_VECTORS + 1][MAX_TILE_ROWS + 1])(const Tile&) = {};

  template <int VECTORS = TILE_VECTORS, int ROWS = rowsOfTile(VECTORS)>
  constexpr Tiles& list() {
    of[VECTORS][ROWS] = multiplyTile<ROWS, VECTORS, IN_PAIRS>;
    if constexpr (ROWS > 1) return list<VECTORS, ROWS - 1>();
    else if constexpr (VECTORS > 1) return list<VECTORS - 1>();
    else return *this;
  }
};

template <bool IN_PAIRS>
inline constexpr Tiles<IN_PAIRS> TILES = Tiles<IN_PAIRS>{}.list();

/** Multiplies `height` rows of a by `width` columns of b, whose panels lie `panelStride` apart. */
template <bool IN_PAIRS>
inline void multiplyTiles(const Tile& first, Size height, Size width, Size panelStride) {
  const Size step = rowsOfTile(int((least(width, PANEL) + WIDTH - 1) / WIDTH));
  Tile tile = first;
  for (Size row = 0, rows; row < height; row += rows) {
    // The last two tiles share their rows evenly, since a tile of one or two rows has too few sums to fill the pipeline.
    const Size left = height - row;
    rows = left <= step ? left : left < 2 * step ? (left + 1) / 2 : step;
    tile.aRows = first.aRows + row, tile.cRows = first.cRows + row, tile.addendRows = first.addendRows + row;
    tile.b = first.b;
    for (Size column = 0; column < width; column += PANEL, tile.b += panelStride) {
      tile.width = least(PANEL, width - column), tile.c = first.c + column;
      if (first.addend) tile.addend = first.addend + column;
      TILES<IN_PAIRS>.of[(tile.width + WIDTH - 1) / WIDTH][rows](tile);
    }
  }
}
