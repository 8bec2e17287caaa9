import { Engine, Events } from '@x/events';
import { Checkpoint } from '../src/index.ts';

export const nd = (values, shape = [values.length]) => ({ data: Float32Array.from(values), shape });

/** A Stateful around any tree, with no check of its own. */
export function holder(value) {
  return {
    value,
    stateDict() {
      return structuredClone(this.value);
    },
    loadStateDict(dict) {
      this.value = dict;
    },
  };
}

/** Five batches in an order that depends on the pass, with a position that can be saved. */
export function toyLoader() {
  const loader = { ...holder({ pass: 0, index: 0 }), length: 5 };
  loader[Symbol.iterator] = function* () {
    const { pass } = loader.value;
    try {
      for (let index = loader.value.index; index < 5; index++) {
        loader.value = index === 4 ? { pass: pass + 1, index: 0 } : { pass, index: index + 1 };
        yield ((index * 2 + pass) % 5) + pass / 7;
      }
    } finally {
      loader.value = { pass: pass + 1, index: 0 };
    }
  };
  return loader;
}

/** A run whose final weights depend on every batch and on their order. */
export function toyRun(dir, options = {}, lossAt = (_iteration) => 1) {
  const messages = [];
  const record = (message) => messages.push(message);
  const model = holder({ 'dense/kernel': nd([1, 2], [1, 2]), 'dense/bias': nd([0]) });
  const loader = toyLoader();
  const engine = new Engine(
    ({ state }, batch) => {
      const { data } = model.value['dense/kernel'];
      data.set([data[0] * 0.9 + Math.sin(batch + data[1]), data[1] + 1]);
      return { loss: lossAt(state.iteration) };
    },
    { logger: { info: record, warn: record } },
  );
  const checkpoint = new Checkpoint({ dir, ...options, state: { model, loader, ...options.state } });
  checkpoint.attach(engine);
  const run = (maxEpochs = 3) => engine.run(loader, { maxEpochs });
  const weights = () => [...model.value['dense/kernel'].data];
  return { engine, model, loader, checkpoint, messages, run, weights };
}

/** The same with 33 MB more, written in the background, and a part that shares its array. Both count the iterations. */
export function largeRun(dir, options = {}) {
  const [live, bulk] = [new Int32Array(1), new Int32Array(8_250_000)];
  const large = { givesCopies: true, stateDict: () => bulk.slice(), loadStateDict: (saved) => bulk.set(saved) };
  const shared = { stateDict: () => live, loadStateDict: (saved) => live.set(saved) };
  const toy = toyRun(dir, { background: true, ...options, state: { large, shared } });
  toy.engine.on(Events.ITERATION_STARTED, () => (live[0]++, bulk[0]++));
  return { ...toy, live, large };
}
