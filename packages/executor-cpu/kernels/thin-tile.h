// A tile that is one vector wide loads an element of a for each multiply-add, so loads bound its speed. The tiles here
// load two neighbouring elements of a at once, and use them in two multiply-adds. Convolutions with 16 filters gain most.
#pragma once
#include "tile.h"

/** Narrower vectors seldom hold all of a product's columns, and their processors have too few registers for this. */
constexpr bool HAS_THIN_TILES = WIDTH == 16;
/** A thin tile has this many rows, or pairs of rows. */
constexpr int THIN_ROWS = 8;

/** Fills the even lanes with `from[0]`, and the odd lanes with `from[1]`. */
ALWAYS_INLINE Floats allPairs(const float* from) {
  using Pairs = uint64_t __attribute__((vector_size(4 * WIDTH)));
  uint64_t pair;
  memcpy(&pair, from, sizeof pair);
  return Floats(Pairs{} | pair);
}

/** With `ROW_PAIRS`, the neighbours are two rows at one depth. Otherwise they are two depths of one row. */
template <bool ROW_PAIRS>
void multiplyThinTile(const Tile& tile) {
  constexpr int ROW_STEP = ROW_PAIRS ? 2 : 1, DEPTH_STEP = ROW_PAIRS ? 1 : 2;
  // Each pair of lanes holds the two sums of one column: the even columns in one vector, and the odd ones in the other.
  Floats even[THIN_ROWS] = {}, odd[THIN_ROWS] = {};
  const float* rows[THIN_ROWS];
  UNROLL for (int i = 0; i < THIN_ROWS; i++) rows[i] = tile.a + tile.aRows[ROW_STEP * i];
  UNROLL for (int i = 0; i < ROW_STEP * THIN_ROWS; i++) __builtin_prefetch(tile.c + tile.cRows[i], 1);
  const float* b = tile.b;
  const Size bStride = tile.bStride;
  for (const Size *k = tile.aDepth, *const end = k + tile.depth; k < end; k += DEPTH_STEP, b += DEPTH_STEP * bStride) {
    const Floats first = Whole{}.load(b), second = ROW_PAIRS ? first : Whole{}.load(b + bStride);
    const Floats evenColumns = shuffle<firstOfPairs<1>>(first, second), oddColumns = shuffle<secondOfPairs<1>>(first, second);
    UNROLL for (int i = 0; i < THIN_ROWS; i++) {
      const Floats left = allPairs(rows[i] + *k);
      even[i] += left * evenColumns, odd[i] += left * oddColumns;
    }
  }

  Floats sums[ROW_STEP * THIN_ROWS][1];
  UNROLL for (int i = 0; i < THIN_ROWS; i++) {
    const Floats first = shuffle<firstOfPairs<1>>(even[i], odd[i]), second = shuffle<secondOfPairs<1>>(even[i], odd[i]);
    if constexpr (ROW_PAIRS) sums[2 * i][0] = first, sums[2 * i + 1][0] = second;
    else sums[i][0] = first + second;
  }
  storeTile(tile, sums);
}

/** Whether the offsets come in pairs of neighbours. */
inline bool arePairs(const Size* offsets, Size count) {
  Size misfits = count % 2;
  for (Size i = 0; i + 1 < count; i += 2) misfits |= offsets[i + 1] - offsets[i] - 1;
  return misfits == 0;
}

/** Multiplies as many of `height` rows as thin tiles can take, and the rest with ordinary tiles. */
inline void multiplyThinTiles(Tile tile, Size height, Size width) {
  const bool hasDepthPairs = arePairs(tile.aDepth, tile.depth);
  const Size step = hasDepthPairs ? THIN_ROWS : 2 * THIN_ROWS;
  for (tile.width = width; height >= step && (hasDepthPairs || arePairs(tile.aRows, step)); height -= step) {
    hasDepthPairs ? multiplyThinTile<false>(tile) : multiplyThinTile<true>(tile);
    tile.aRows += step, tile.cRows += step, tile.addendRows += step;
  }
  multiplyTiles<false>(tile, height, width, 0);
}
