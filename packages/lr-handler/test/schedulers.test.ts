import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import * as lr from '../src/index.ts';

const ratesOf = (schedule, steps) => Array.from({ length: steps }, (_, step) => schedule(step, 1));
const grouped = (...rates) => ({
  learningRate: rates[0],
  paramGroups: rates.map((learningRate) => ({ learningRate })),
});

describe('stock tf.train optimizers', () => {
  /** How far each of three steps on a constant gradient moves a weight. */
  function updates(optimizer, afterStep = () => {}) {
    const weight = tf.variable(tf.scalar(0));
    return [0, 1, 2].map(() => {
      weight.assign(tf.scalar(0));
      optimizer.minimize(() => weight.mul(3), false, [weight]);
      afterStep();
      return weight.dataSync()[0];
    });
  }

  test.each(['sgd', 'momentum', 'rmsprop', 'adam', 'adamax', 'adagrad', 'adadelta'])(
    '%s updates weights by the schedule',
    (name) => {
      const make = () => (name === 'momentum' ? tf.train.momentum(0.1, 0.9) : tf.train[name](0.1));
      const [factors, optimizer] = [[0.5, 0.25, 2], make()];
      const scheduler = new lr.LrScheduler(
        optimizer,
        lr.lambdaLR((step) => factors[step] ?? 0),
      );
      const constant = updates(make());
      const shares = updates(optimizer, () => scheduler.step()).map((update, step) => update / constant[step]);
      expect(shares).toEqual(factors.map((factor) => expect.closeTo(factor, 5)));
    },
  );

  test('stepping leaks no tensors', () => {
    const scheduler = new lr.LrScheduler(tf.train.sgd(0.1), lr.exponentialLR({ gamma: 0.9 }));
    const before = tf.memory().numTensors;
    for (let step = 0; step < 10; step++) scheduler.step();
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('parameter groups', () => {
  test('each follows the schedule from its own rate', () => {
    const optimizer = grouped(1, 0.5);
    const scheduler = new lr.LrScheduler(optimizer, lr.cosineAnnealingLR({ tMax: 2, etaMin: 0.25 }));
    scheduler.step();
    expect(scheduler.getLastLr()).toEqual([0.625, 0.375]);
    expect(optimizer).toEqual(grouped(0.625, 0.375));
  });

  test('each is reduced to its own floor', () => {
    const optimizer = grouped(1, 0.5);
    new lr.ReduceLROnPlateau(optimizer, { patience: 0, minLr: [0, 0.25] }).step(NaN);
    expect(optimizer).toEqual(grouped(0.1, 0.25));
  });

  test.each([
    (optimizer) => new lr.LrScheduler(optimizer, lr.linearLR()),
    (optimizer) => new lr.ReduceLROnPlateau(optimizer),
  ])('a state for other groups, or a broken one, is refused and changes nothing', (make) => {
    const scheduler = make(grouped(1));
    const before = scheduler.stateDict();
    expect(() => scheduler.loadStateDict(make(grouped(2, 3)).stateDict())).toThrow(
      /2 parameter groups, but the optimizer has 1/,
    );
    expect(() => scheduler.checkStateDict({})).toThrow(/state must be/);
    expect(scheduler.stateDict()).toEqual(before);
  });
});

describe('where PyTorch and MONAI misbehave', () => {
  test('oneCycleLR and warmupCosineSchedule hold their last rate', () => {
    const oneCycle = ratesOf(lr.oneCycleLR({ maxLr: 1, totalSteps: 5, annealStrategy: 'linear' }), 8);
    expect(oneCycle.slice(4)).toEqual(Array(4).fill(expect.closeTo(4e-6, 12)));
    expect(ratesOf(lr.warmupCosineSchedule({ warmupSteps: 1, tTotal: 3 }), 6)).toEqual([0, 1, 0.5, 0, 0, 0]);
  });

  test('oneCycleLR gives a valid rate however short its phases', () => {
    for (const totalSteps of [1, 2, 4])
      for (const pctStart of [0, 0.25, 0.5, 1])
        for (const threePhase of [false, true]) {
          const rates = ratesOf(lr.oneCycleLR({ maxLr: 1, totalSteps, pctStart, threePhase }), 6);
          expect(rates.filter((rate) => !(rate > 0 && rate <= 1))).toEqual([]);
        }
  });

  test('a milestone of 0 skips the first schedule entirely', () => {
    const schedulers = [lr.linearLR(), lr.exponentialLR({ gamma: 0.5 })];
    expect(ratesOf(lr.sequentialLR({ schedulers, milestones: [0] }), 3)).toEqual([1, 0.5, 0.25]);
  });

  test('a worsening negative metric is not progress', () => {
    const plateau = new lr.ReduceLROnPlateau({ learningRate: 1 }, { patience: 0, threshold: 0.1 });
    for (const metric of [-1, -0.95]) plateau.step(metric);
    expect(plateau.getLastLr()).toEqual([0.1]);
  });
});

test.each([
  [() => lr.stepLR(), /stepLR takes an object of options.*stepSize, gamma/],
  [() => lr.stepLR({ stepSize: 0 }), /stepSize must be an integer of at least 1, but is 0/],
  [() => lr.cosineAnnealingLR({ T_max: 5 }), /no option "T_max".*tMax/],
  [() => lr.exponentialLR({ gamma: NaN }), /gamma must be/],
  [() => lr.multiStepLR({ milestones: [1, '2'] }), /but is \[1, "2"\]/],
  [() => lr.cyclicLR({ baseLr: 0, maxLr: 1, mode: 'square' }), /one of "triangular"/],
  [() => lr.sequentialLR({ schedulers: [lr.linearLR()], milestones: [1] }), /need 0 milestones/],
  [() => lr.sequentialLR({ schedulers: Array(3).fill(lr.linearLR()), milestones: [2, 1] }), /rising order/],
  [() => lr.chainedScheduler({ schedulers: [] }), /non-empty/],
  [() => lr.lambdaLR(0.5), /takes a function/],
  [() => new lr.LrScheduler({ rate: 1 }, lr.linearLR()), /numeric learningRate/],
  [() => new lr.LrScheduler({ learningRate: 1 }, { stepSize: 1 }), /must be a function/],
  [() => new lr.LrScheduler({ learningRate: 1 }, (step) => 1 / step), /gave Infinity at step 0/],
  [() => new lr.ReduceLROnPlateau({ learningRate: 1 }, { factor: 1 }), /factor must be/],
  [() => new lr.ReduceLROnPlateau({ learningRate: 1 }).step(), /as a number, but got undefined/],
  [() => new lr.ReduceLROnPlateau({ learningRate: 1 }).step(tf.scalar(1)), /instance of Tensor/],
])('misuse is refused: %s', (misuse, message) => expect(misuse).toThrow(message));
