import * as tf from '@tensorflow/tfjs';
import { Engine } from '@x/events';
import { expectTypeOf, test } from 'vitest';
import { LrScheduleHandler, LrScheduler, oneCycleLR, ReduceLROnPlateau, stepLR, type Schedule } from '../src/index.ts';

const scheduler = new LrScheduler(tf.train.adam(), stepLR({ stepSize: 2 }));
const plateau = new ReduceLROnPlateau(tf.train.sgd(0.1) as tf.Optimizer, { mode: 'max' });
const engine = new Engine((_engine, batch: number) => ({ loss: batch }));
const typed = new LrScheduleHandler(plateau, { stepTransform: ({ state }: typeof engine) => state.output?.loss });

test('a plain object is an optimizer, and a plain function a schedule', () => {
  new LrScheduler({ learningRate: 1, paramGroups: [{ learningRate: 1 }] }, (step, baseLr) => baseLr / (step + 1));
  expectTypeOf(oneCycleLR({ maxLr: 1, totalSteps: 9 })).toEqualTypeOf<Schedule>();
  expectTypeOf(scheduler.getLastLr()).toEqualTypeOf<number[]>();
});

test('a handler attaches to an engine whose output suits it', () => {
  new LrScheduleHandler(scheduler).attach(engine);
  new LrScheduleHandler(plateau, { stepTransform: ({ state }) => state.metrics.loss }).attach(engine);
  typed.attach(engine);
});

test('misuse does not compile', () => {
  // @ts-expect-error an engine with another output
  typed.attach(new Engine((_engine, batch: number) => `${batch}`));
  // @ts-expect-error no stepSize
  stepLR({ gamma: 0.5 });
  // @ts-expect-error not a strategy
  oneCycleLR({ maxLr: 1, totalSteps: 9, annealStrategy: 'cosine' });
  // @ts-expect-error not an optimizer
  new LrScheduler({ rate: 1 }, stepLR({ stepSize: 2 }));
  // @ts-expect-error a schedule is not a scheduler
  new LrScheduleHandler(stepLR({ stepSize: 2 }));
  // @ts-expect-error no metric
  plateau.step();
});
