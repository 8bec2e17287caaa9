// This kernel fuses a language model's last product with its loss, so that the logits are never stored whole. Each
// thread scores its share of the classes, a block at a time. As in an online softmax, a thread keeps each row's largest
// logit so far (`most`) and the sum of e^(logit - most). The threads' results are merged at the end.
#pragma once
#include "mat-mul.h"

/** One thread's sums for the rows that have a label, in its scratch memory. */
struct ClassShare {
  float *productScratch, *x, *scores;
  float *most, *sum, *chosen;
  /** For each row, this is the sum over the classes of the class's weight vector times e^(logit - most). */
  float* expected;

  ClassShare(const LinearCrossEntropy& op, float* scratch) {
    Arena arena{scratch};
    productScratch = arena.take(PRODUCT_SCRATCH);
    most = arena.take(op.rows), sum = arena.take(op.rows), chosen = arena.take(op.rows);
    x = arena.take(op.rows * op.width), scores = arena.take(op.rows * (op.block + 16)), expected = arena.next;
  }
};

inline void scoreClasses(const LinearCrossEntropy& op, const Context& context, Span classes, const ClassShare& own) {
  const int32_t* const labels = op.labels(context);
  const Size width = op.width, stride = op.block + 16;
  Size rows = 0;
  for (Size row = 0; row < op.rows; row++)
    if (labels[row] >= 0) copy(own.x + rows++ * width, op.x(context) + row * width, width);
  fill(own.most, -FLT_MAX, rows), fill(own.sum, 0, rows), fill(own.chosen, 0, rows);
  if (op.dx) fill(own.expected, 0, rows * width);

  for (Size first = classes.first, end = first + classes.count; first < end && rows > 0; first += op.block) {
    const Size count = least(op.block, end - first);
    const Matrix weights = matrixOf(op.weights, 0, 0, first, context), scores = rowMajor(own.scores, stride);
    Product{rows, count, width, rowMajor(own.x, width), weights, scores, {}, op.roundsFactors}.run(own.productScratch);
    for (Size row = 0, i = 0; row < op.rows; row++) {
      if (labels[row] < 0) continue;
      float* const logits = own.scores + i * stride;
      if (labels[row] >= first && labels[row] < first + count) own.chosen[i] = logits[labels[row] - first];
      if (const float most = maxOf(logits, count); most > own.most[i]) {
        const float factor = exponential(all(own.most[i] - most))[0];
        own.most[i] = most, own.sum[i] *= factor;
        if (op.dx) scale(own.expected + i * width, factor, width);
      }
      own.sum[i] += exponentiate(logits, logits, own.most[i], count), i++;
    }
    const Matrix expected = rowMajor(own.expected, width);
    if (op.dx) Product{rows, width, count, scores, weights.transposed(), expected, expected, op.roundsFactors}.run(own.productScratch);
  }
}

inline void run(const LinearCrossEntropy& op, Context& context) {
  context.pool->run(op.threads, [&](Size thread) {
    scoreClasses(op, context, Span(op.classes, thread, op.threads, 64), ClassShare(op, context.scratch(thread)));
  });

  const Size width = op.width;
  for (Size row = 0, i = 0; row < op.rows; row++) {
    const int32_t label = op.labels(context)[row];
    float* const dx = op.dx ? (*op.dx)(context) + row * width : nullptr;
    if (dx) fill(dx, 0, width);
    op.losses(context)[row] = 0;
    if (label < 0) continue;

    float most = -FLT_MAX, sum = 0, chosen = label < op.classes ? 0 : NAN;
    for (Size thread = 0; thread < op.threads; thread++) most = fmaxf(most, ClassShare(op, context.scratch(thread)).most[i]);
    for (Size thread = 0; thread < op.threads; thread++) {
      const ClassShare share(op, context.scratch(thread));
      const float factor = exponential(all(share.most[i] - most))[0], *const part = share.expected + i * width;
      sum += share.sum[i] * factor, chosen += share.chosen[i];
      if (dx) byVectors(width, [=](Size j, auto v) { v.store(dx + j, v.load(dx + j) + v.load(part + j) * factor); });
    }
    op.losses(context)[row] = logarithm(all(sum))[0] - (chosen - most), i++;
    if (!dx || label >= op.classes) continue;
    const Matrix weights = matrixOf(op.weights, 0, 0, label, context);
    withElements(weights.start, weights.type, [&](auto* start) {
      for (Size j = 0; j < width; j++) dx[j] = dx[j] / sum - valueOf(start + weights.rows.offset(j) + weights.columns.offset(0));
    });
  }
}
