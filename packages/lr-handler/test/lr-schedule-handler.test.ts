import { Engine, Events } from '@x/events';
import { expect, test, vi } from 'vitest';
import { lambdaLR, linearLR, LrScheduleHandler, oneCycleLR, LrScheduler, ReduceLROnPlateau } from '../src/index.ts';

function setUp() {
  const [optimizer, rates, logger] = [{ lr: 0.1 }, [], { info: vi.fn(), warn: vi.fn() }];
  return { optimizer, rates, logger, engine: new Engine(() => rates.push(optimizer.lr), { logger }) };
}

test('with a warm-up at epoch level, the first epoch already trains at the warm-up rate', async () => {
  const { optimizer, rates, engine, logger } = setUp();
  new LrScheduleHandler(new LrScheduler(optimizer, linearLR({ startFactor: 0.5, totalIters: 1 }))).attach(engine);
  await engine.run([1, 2], { maxEpochs: 2 });
  expect(rates).toEqual([0.05, 0.05, 0.1, 0.1]);
  expect(logger.info.mock.calls).toEqual(Array(2).fill(['Current learning rate: 0.1']));
});

test.each(['monitor', 'stepTransform'])(
  "a plateau in an evaluator's loss, given by %s, halves the rate after the third epoch",
  async (how) => {
    const { optimizer, rates, engine } = setUp();
    const evaluator = new Engine(() => 1);
    const evaluate = async () => (await evaluator.run([0])).output;
    engine.on(Events.EPOCH_COMPLETED, async ({ state }) => (state.metrics.loss = await evaluate()));
    const plateau = new ReduceLROnPlateau(optimizer, { patience: 1, factor: 0.5 });
    new LrScheduleHandler(plateau, how === 'monitor' ? { monitor: 'loss' } : { stepTransform: evaluate }).attach(
      engine,
    );
    await engine.run([1], { maxEpochs: 3 });
    expect([...rates, optimizer.lr]).toEqual([0.1, 0.1, 0.1, 0.05]);
  },
);

test.each([{ monitor: 'val/los' }, { stepTransform: ({ state }) => state.metrics['val/los'] }])(
  'a misspelt metric is an error that lists the names there are',
  async (options) => {
    const { optimizer, engine } = setUp();
    engine.state.metrics = { 'val/loss': 1, 'val/accuracy': 0 };
    new LrScheduleHandler(new ReduceLROnPlateau(optimizer), options).attach(engine);
    await expect(engine.run([1])).rejects.toThrow('metrics are: val/loss, val/accuracy');
  },
);

test("a scheduler of one's own gets the transform's array as arguments, and logs where it is told", async () => {
  const { engine, logger: engineLogger } = setUp();
  const [scheduler, logger] = [{ step: vi.fn(), getLastLr: () => [3, 4] }, { info: vi.fn() }];
  const stepTransform = ({ state }) => [state.epoch, state.iteration];
  new LrScheduleHandler(scheduler, { logger, stepTransform, epochLevel: false }).attach(engine);
  await engine.run([1, 2]);
  expect(scheduler.step.mock.calls).toEqual([
    [1, 1],
    [1, 2],
  ]);
  expect(logger.info).toHaveBeenLastCalledWith('Current learning rate: 3');
  expect(engineLogger.info).not.toHaveBeenCalled();
});

test('printLr: false is silent, and the handle detaches', async () => {
  const { optimizer, engine, logger } = setUp();
  const scheduler = new LrScheduler(optimizer, lambdaLR({ lrLambda: (step) => step + 1 }));
  const handle = new LrScheduleHandler(scheduler, { printLr: false }).attach(engine);
  await engine.run([1]);
  handle.remove();
  await engine.run([1]);
  expect([optimizer.lr, logger.info.mock.calls]).toEqual([0.2, []]);
});

test('misuse is refused at construction', () => {
  const plateau = new ReduceLROnPlateau({ lr: 1 });
  expect(() => new LrScheduleHandler(linearLR())).toThrow(/Wrap a schedule/);
  expect(() => new LrScheduleHandler(plateau)).toThrow(/needs a metric/);
  expect(() => new LrScheduleHandler(plateau, { stepTransform: 1 })).toThrow(TypeError);
  expect(() => new LrScheduleHandler(plateau, { stepTransform: () => 1, monitor: 'loss' })).toThrow(/left out/);
});

test('a schedule that counts steps moves on with each update by default', async () => {
  const [optimizer, schedule] = [{ lr: 1 }, oneCycleLR({ maxLr: 1, totalSteps: 20 })];
  const engine = new Engine((_, updated) => ({ updated }));
  new LrScheduleHandler(new LrScheduler(optimizer, schedule)).attach(engine);
  await engine.run([false, true, false, true, true], { maxEpochs: 2 });
  expect(optimizer.lr).toBe(schedule(6, 1));
});
