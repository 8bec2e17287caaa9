// Attention takes one block of queries at a time. The scores are never stored whole, so the gradient recomputes them.
#pragma once
#include "product.h"
#include "random.h"
#include "threads.h"

/** Holds one thread's state for attention. A block of scores has a row for each query and a column for each key. */
class AttentionBlocks {
 public:
  const Heads& heads;
  /** The stride is an odd number of cache lines, so that a product can read the matrix without packing it. */
  const Size stride = roundUp(heads.keys, 16) | 16;
  /**
   * The block has `count` queries from `first` on. Its last query sees `visible` keys, or `padded` in whole vectors.
   */
  Size first = 0, count = 0, visible = 0, padded = 0;
  float *weights, *mask;

  AttentionBlocks(const Heads& given, const Context& run, Size thread) : heads(given), context(run), arena{run.scratch(thread)} {
    productScratch = arena.take(PRODUCT_SCRATCH);
    weights = takeBlock(), mask = heads.dropout ? takeBlock() : nullptr;
    keyRoom = takeTransposed(heads.width);
  }

  float* takeBlock() { return arena.take(heads.block * stride); }
  /** Reserves room for transposed keys or values. With few queries, as in text generation, transposing does not pay. */
  float* takeTransposed(Size width) { return heads.queries > 4 ? arena.take(width * stride) : nullptr; }

  Matrix rowsOf(const Rows& rows, Size from = 0) const { return rowMajor(start(rows) + from * rows.stride, rows.stride); }
  float* start(const Rows& rows) const { return matrixOf(rows, head, context); }
  Matrix block(const float* scores) const { return rowMajor(scores, stride); }
  void multiply(const Product& product) const { product.run(productScratch); }

  /** Returns this head's keys or values transposed: as a copy in `room`, or as a view if `room` is null. */
  Matrix asColumns(const Rows& rows, Size width, float* room) const {
    if (!room) return rowsOf(rows).transposed();
    for (Size i = 0; i < width; i++) fill(room + i * stride + heads.keys, 0, stride - heads.keys);
    transpose(room, stride, start(rows), rows.stride, heads.keys, width);
    return block(room);
  }

  void selectHead(Size index) {
    if (index != head) head = index, keys = asColumns(heads.key, heads.width, keyRoom);
  }

  /** Computes a block's attention weights, and its dropout mask. */
  void weigh(Size index) {
    first = index * heads.block, count = least(heads.block, heads.queries - first);
    visible = seenBy(count - 1), padded = keyRoom ? roundUp(visible, WIDTH) : visible;
    multiply({count, padded, heads.width, rowsOf(heads.query, first), keys, block(weights)});
    const float factor = float(heads.scale);
    const float* const penalties = heads.penalty ? rowsOf(*heads.penalty, first).start : nullptr;
    for (Size i = 0; i < count; i++) {
      float* const row = weights + i * stride;
      const float* const penalty = penalties ? penalties + i * heads.penalty->stride : nullptr;
      const Size seen = seenBy(i);
      // `plainMax` may drop a NaN score, but the NaN still reaches the softmax through the sum.
      Floats most = all(-INFINITY);
      byVectors(seen, [&](Size j, auto v) {
        const Floats score = penalty ? v.load(row + j) * factor + v.load(penalty + j) : v.load(row + j) * factor;
        v.store(row + j, score), most = plainMax(v.orElse(score, -INFINITY), most);
      });
      scale(row, 1 / exponentiate(row, row, across(most, plainMax), seen), seen);
      fill(row + seen, 0, visible - seen);
    }
    if (mask) drawMask(*heads.dropout);
  }

  void dropWeights() const {
    for (Size i = 0; mask && i < count * stride; i += stride)
      byVectors(visible, [=, row = weights + i, kept = mask + i](Size j, auto v) { v.store(row + j, v.load(row + j) * v.load(kept + j)); });
  }

 private:
  Size seenBy(Size query) const { return heads.causal ? least(heads.keys, first + query + 1) : heads.keys; }

  void drawMask(const Dropout& dropout) const {
    const DropoutDraw draw{*dropout.key0(context), *dropout.key1(context), *dropout.rate(context)};
    const int64_t start = (int64_t(head) * heads.queries + first) * heads.keys;
    if (visible > 2 * Philox::WORDS) {
      for (Size i = 0; i < count; i++) draw.write(mask + i * stride, start + int64_t(i) * heads.keys, visible);
      return;
    }
    // One Philox call covers several short rows, so the mask is generated densely and its rows are then moved apart.
    draw.write(mask, start, count * heads.keys);
    for (Size i = count; i-- > 1;) memmove(mask + i * stride, mask + i * heads.keys, visible * sizeof(float));
  }

  const Context& context;
  Arena arena;
  float *productScratch, *keyRoom;
  Size head = -1;
  Matrix keys;
};

inline Size blocksOf(const Heads& heads) { return (heads.queries - 1) / heads.block + 1; }

inline void run(const Attention& op, Context& context) {
  const Heads& heads = op.heads;
  const Size blocks = blocksOf(heads);
  inParallel(context, heads.threads, heads.count * blocks, [&](Size first, Size end, Size thread) {
    AttentionBlocks a(heads, context, thread);
    for (Size i = first; i < end; i++) {
      a.selectHead(i / blocks), a.weigh(i % blocks), a.dropWeights();
      a.multiply({a.count, heads.valueWidth, a.visible, a.block(a.weights), a.rowsOf(heads.value), a.rowsOf(op.y, a.first)});
    }
  });
}

/** Turns the gradient of a block's weights after dropout into the gradient of its unscaled scores, in place. */
inline void throughSoftmax(const AttentionBlocks& a, float* gradients) {
  const float factor = float(a.heads.scale);
  for (Size i = 0; i < a.count * a.stride; i += a.stride) {
    float* const row = gradients + i;
    const float *const weights = a.weights + i, *const kept = a.mask ? a.mask + i : nullptr;
    const auto gradient = [=](Size j, auto v) { return kept ? v.load(row + j) * v.load(kept + j) : v.load(row + j); };
    Floats sums = {};
    byVectors(a.visible, [&](Size j, auto v) { sums += gradient(j, v) * v.load(weights + j); });
    const float mean = across(sums, SUM);
    byVectors(a.visible, [=](Size j, auto v) { v.store(row + j, (gradient(j, v) - mean) * v.load(weights + j) * factor); });
  }
}

inline void run(const AttentionGrad& op, Context& context) {
  const Heads& heads = op.heads;
  inParallel(context, heads.threads, heads.count, [&](Size first, Size end, Size thread) {
    AttentionBlocks a(heads, context, thread);
    float *const gradients = a.takeBlock(), *const valueRoom = a.takeTransposed(heads.valueWidth);
    for (Size head = first; head < end; head++) {
      a.selectHead(head);
      const Matrix values = a.asColumns(heads.value, heads.valueWidth, valueRoom), dScores = a.block(gradients);
      const Matrix dKey = a.rowsOf(op.dKey), dValue = a.rowsOf(op.dValue);
      // The last block sees the most keys, so it runs first and initializes dKey and dValue. The others add to them.
      for (Size index = blocksOf(heads), isLast = true; index-- > 0; isLast = false) {
        a.weigh(index);
        const Matrix dy = a.rowsOf(op.dy, a.first), query = a.rowsOf(heads.query, a.first);
        a.multiply({a.count, a.padded, heads.valueWidth, dy, values, dScores});
        throughSoftmax(a, gradients), a.dropWeights();
        a.multiply({a.count, heads.width, a.visible, dScores, a.rowsOf(heads.key), a.rowsOf(op.dQuery, a.first)});
        a.multiply({a.visible, heads.width, a.count, dScores.transposed(), query, dKey, isLast ? Matrix{} : dKey});
        a.multiply({a.visible, heads.valueWidth, a.count, a.block(a.weights).transposed(), dy, dValue, isLast ? Matrix{} : dValue});
        for (Size unseen = a.visible; isLast && unseen < heads.keys; unseen++) {
          fill(a.start(op.dKey) + unseen * op.dKey.stride, 0, heads.width);
          fill(a.start(op.dValue) + unseen * op.dValue.stride, 0, heads.valueWidth);
        }
      }
    }
  });
}
