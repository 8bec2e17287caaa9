import { Engine, Events } from '../src/index.ts';

export const range = (length) => Array.from({ length }, (_, index) => index);

/** An engine that keeps its batches, its warnings and a line for each event. */
export function recordedEngine(options = {}) {
  const [trace, batches, warnings] = [[], [], []];
  const logger = { info() {}, warn: (message) => warnings.push(message) };
  const engine = new Engine((_engine, batch) => batches.push(batch), { logger, ...options });
  for (const event of Object.values(Events)) {
    if (event !== Events.EXCEPTION_RAISED) engine.on(event, () => trace.push(event.name));
  }
  return { engine, trace, batches, warnings };
}

/** Data without a length that counts the iterators it has opened and those still open. */
export function trackedData(length, { async = false } = {}) {
  const data = { opened: 0, open: 0, made: 0 };
  function* pass() {
    data.opened++;
    data.open++;
    try {
      for (let index = 0; index < length; index++) {
        data.made++;
        yield index;
      }
    } finally {
      data.open--;
    }
  }
  async function* asyncPass() {
    yield* pass();
  }
  return Object.assign(data, async ? { [Symbol.asyncIterator]: asyncPass } : { [Symbol.iterator]: pass });
}

export function fail(error = new Error('boom')) {
  throw error;
}
