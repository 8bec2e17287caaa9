import { join } from 'node:path';
import * as X from '@x/train';
import { expect, test } from 'vitest';
import { oracle } from '../../model-io/test/onnx/oracle/oracle.ts';

const { tf } = await X.useRuntime({ device: 'cpu', threads: 1 });
const cases = JSON.parse(await oracle(join(import.meta.dirname, 'measures.py')));

/** Each half goes to a metric of its own, as on two ranks. */
function measure(make, ...columns) {
  const [first, second] = [make(), make()];
  first.update(...columns.map((column) => column.slice(0, 1)));
  second.update(...columns.map((column) => column.slice(1)));
  first.merge(second.stateDict());
  return first.compute();
}

function expectLoss(loss, { inputs, loss: value, gradients }) {
  const both = (...tensors) => tf.valueAndGrads(loss)(tensors);
  for (const run of [both, X.compile(both, { strict: true })]) {
    const found = run(...inputs.map((input) => tf.tensor(input)));
    const numbers = [found.value, ...found.grads].map((tensor) => tensor.arraySync()).flat(9);
    expect(numbers).toEqual([value, gradients].flat(9).map((each) => expect.closeTo(each, 4)));
  }
}

test.each(['IoU', 'Dice'])("%s is scikit-learn's", (name) => {
  const { scores, labels, weights, [name]: expected } = cases.segmentation;
  for (const average of [undefined, 'micro', 'weighted']) {
    const found = measure(() => new X[name]({ average, ignoreIndex: 255 }), scores, labels, weights);
    expect(found).toBeCloseTo(expected[average ?? 'macro'], 6);
  }
  const [logits, mask] = [scores.flat(2).map(([first]) => first), labels.flat(2).map((label) => label === 1)];
  expect(measure(() => new X[name]({ logits: true }), logits, mask)).toBeCloseTo(expected.binary, 9);
});

test("Perplexity is e to the power of PyTorch's cross-entropy", () => {
  const { logits, labels, log } = cases.perplexity;
  expect(Math.log(measure(() => new X.Perplexity({ ignoreIndex: -100 }), logits, labels))).toBeCloseTo(log, 9);
});

test("recall at k and the mean reciprocal rank are scikit-learn's and PyTorch's", () => {
  const { scores, index, relevant, ...expected } = cases.retrieval;
  expect(measure(() => new X.RecallAtK({ k: 3 }), scores, index)).toBeCloseTo(expected.recall, 9);
  expect(measure(() => new X.MeanReciprocalRank(), scores, index)).toBeCloseTo(expected.mrr, 9);
  expect(measure(() => new X.RecallAtK({ k: 3 }), scores, relevant)).toBeCloseTo(expected.severalRecall, 9);
  expect(measure(() => new X.MeanReciprocalRank({ k: 3 }), scores, relevant)).toBeCloseTo(expected.severalMrrAt3, 9);
});

test.each(cases.contrastive)("contrastiveLoss and its gradients are PyTorch's: $options", (example) =>
  expectLoss(X.contrastiveLoss(example.options), example),
);

test.each(cases.dice)("dice with ignoreIndex is PyTorch's sum over the other pixels: %#", (example) =>
  expectLoss((logits) => X.dice({ ignoreIndex: 255 })(logits, tf.tensor(example.labels, undefined, 'int32')), example),
);
