import { DataLoader, randomSplit } from '@x/train';
import { expect, test } from 'vitest';
import { make, points } from './toy.ts';

function loaderOf(...classes) {
  const [part] = randomSplit(Object.assign(points(8), { classes }), [0.5, 0.5]);
  return new DataLoader(part);
}

test('data whose classes have other labels than in training is refused', async () => {
  const { trainer } = await make();
  const [train, lacking] = [loaderOf('ant', 'bee', 'cat'), loaderOf('ant', 'cat')];
  await expect(trainer.fit(train, { maxEpochs: 1, val: lacking })).rejects.toThrow(
    /"cat" has the label 2 in the training data, but 1 in the val data.*classes: train.classes/,
  );
  expect(trainer.engine.state.iteration).toBe(0);
  await trainer.fit(train, { maxEpochs: 1, val: loaderOf('ant', 'bee') });
  await expect(trainer.test(lacking)).rejects.toThrow(/but 1 in the test data/);
});

test('a class that training lacks is not scored as the one whose label it has', async () => {
  const { trainer } = await make();
  await trainer.fit(loaderOf('ant', 'bee'), { maxEpochs: 1 });
  await expect(trainer.test(loaderOf('ant', 'cat'))).rejects.toThrow(
    'The label 1 means "bee" in the training data, but "cat" in the test data.',
  );
  expect((await trainer.test(loaderOf('rose', 'tulip')))['test/loss']).toBeGreaterThan(0);
});
