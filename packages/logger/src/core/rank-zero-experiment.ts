import { getRank } from '@x/distributed';

/** Absorbs any chain of reads, calls and writes. */
const dummyExperiment: unknown = new Proxy(function () {}.bind(null), {
  get(_target, key) {
    // A `then` that never calls back would hang `await`.
    if (key === 'then') return undefined;
    if (key === Symbol.iterator) return function* () {};
    if (key === Symbol.asyncIterator) return async function* () {};
    if (key === Symbol.toPrimitive || key === 'toJSON') return () => '';
    return dummyExperiment;
  },
  set: () => true,
  apply: () => dummyExperiment,
  construct: () => dummyExperiment as object,
});

/**
 * Makes a getter for a client that only rank zero may use. There, the first call runs `create` and later ones give the
 * same result; on other ranks it gives a stand-in that accepts everything and does nothing.
 */
export function rankZeroExperiment<Experiment>(create: () => Experiment): () => Experiment {
  let created: { experiment: Experiment } | undefined;
  return () => {
    if (getRank() > 0) return dummyExperiment as Experiment;
    created ??= { experiment: create() };
    return created.experiment;
  };
}
