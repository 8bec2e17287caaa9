import { Events, Trainer } from '@x/train';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Recorder, toy } from './toy.ts';

const ids = (...values) => ({ data: Int32Array.from(values), shape: [2, 3] });
const all = ids(1, 1, 1, 1, 1, 1);

test.each([
  ['numbers', { x: { data: new Float32Array(6), shape: [2, 3] }, y: all }, undefined],
  ['padded ids', { x: { input_ids: all, attention_mask: ids(1, 1, 1, 1, 0, 0) } }, 40],
  ['ids with a target each', { x: all, y: all }, 60],
])('the speed on %s leaves out the first step and the handlers', async (_, batch, tokens) => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const log = Object.assign(new Recorder(), { logSpeed: vi.fn() });
  const step = ({ state }) => ((now += state.iteration === 1 ? 5000 : 100), { loss: 1 });
  const trainer = new Trainer({ model: (await toy()).model, step, progress: false, loggers: [log] });
  trainer.on(Events.ITERATION_COMPLETED, () => void (now += 700));
  await trainer.fit([batch, batch, batch], { maxEpochs: 1 });
  expect(log.logSpeed.mock.calls).toEqual([[{ samples: 20, tokens }, { step: 3 }]]);
});
