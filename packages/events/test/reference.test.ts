import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Engine, Events } from '../src/index.ts';

// REFERENCE_DIR points these tests at freshly recorded cases.
const folder = process.env.REFERENCE_DIR ?? `${import.meta.dirname}/../../../tooling/reference`;
const read = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, 'utf8'));

class ScenarioError extends Error {}
const errors = { ScenarioError, ValueError: RangeError, TypeError };

function* generate({ kind, values, start }) {
  if (kind === 'endless') for (let value = start; ; value++) yield value;
  yield* values;
}

async function* generateLater(spec) {
  yield* generate(spec);
}

const flavours = {
  sync: {
    data: (spec) => (spec.kind === 'list' ? spec.values : generate(spec)),
    wrap: (fn) => fn,
  },
  async: {
    data: (spec) =>
      spec.kind === 'list'
        ? { length: spec.values.length, [Symbol.asyncIterator]: () => generateLater(spec) }
        : generateLater(spec),
    wrap:
      (fn) =>
      (...args) =>
        Promise.resolve().then(() => fn(...args)),
  },
};

async function play(scenario, { data, wrap }) {
  let trace, batches;
  const reached = {};
  function reach(point) {
    reached[point] = (reached[point] ?? 0) + 1;
    for (const trigger of scenario.triggers.filter(({ on, nth }) => on === point && nth === reached[point])) {
      if (trigger.do === 'throw') throw new ScenarioError();
      engine[trigger.do](trigger.data && data(trigger.data));
    }
  }
  const engine = new Engine(
    wrap((_engine, batch) => {
      batches.push(batch);
      reach('PROCESS');
    }),
  );
  for (const event of Object.values(Events)) {
    if (event === Events.EXCEPTION_RAISED && !scenario.handleErrors) continue;
    engine.on(
      event,
      wrap(({ state }) => {
        trace.push(`${event.name} ${state.epoch} ${state.iteration}`);
        reach(event.name);
      }),
    );
  }

  const source = data(scenario.data);
  const outcomes = [];
  for (const step of scenario.steps) {
    [trace, batches] = [[], []];
    let error = null;
    try {
      await (step.run ? engine.run(source, step.run) : engine.loadStateDict(step.loadStateDict));
    } catch (caught) {
      error = Object.keys(errors).find((name) => caught instanceof errors[name]) ?? caught;
    }
    const { epoch, iteration, maxEpochs, epochLength } = engine.state;
    outcomes.push({ trace, batches, state: { epoch, iteration, maxEpochs, epochLength }, error });
  }
  return outcomes;
}

describe.each(Object.keys(flavours))("Ignite's traces, with %s steps, handlers and data", (flavour) => {
  // Ignite crashes where an epoch is cut before its first batch; control.test.ts has our behaviour.
  const cases = read('engine').cases.filter(({ expected }) => expected.every(({ error }) => error !== 'RuntimeError'));
  test.each(cases)('$name', async (scenario) => {
    expect(await play(scenario, flavours[flavour])).toEqual(scenario.expected);
  });
});

describe("Ignite's filters", () => {
  const { cases, invalid } = read('filters');
  test.each(cases)('$name', async ({ event, filter, maxEpochs, epochLength, counter, firedAt }) => {
    const engine = new Engine(() => {});
    const fired = [];
    engine.on(Events[event](filter), ({ state }) => fired.push(state[counter]));
    await engine.run(Array(epochLength).fill(0), { maxEpochs });
    expect(fired).toEqual(firedAt);
  });

  test.each(invalid)('refuses $name', ({ event, filter, error }) => {
    expect(() => Events[event](filter)).toThrow(errors[error]);
  });
});
