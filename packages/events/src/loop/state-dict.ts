import { checkInteger, show } from '../checks.ts';
import type { EventTallies } from '../handlers/handler-registry.ts';
import type { LoopContext } from './loop-context.ts';
import { copyPlain } from './copy-plain.ts';

/** What `engine.stateDict()` gives. */
export type EngineStateDict = {
  iteration: number;
  maxEpochs: number | null;
  epochLength: number | null;
  seed: number | null;
  metrics: Record<string, unknown>;
  /** The fields of the engine's `state` option. */
  user: Record<string, unknown>;
  /** Firings of the events that count their own. */
  eventCounts: EventTallies;
  /** What the iteration alone cannot tell once an epoch has been cut short. */
  position: {
    epochsCompleted: number;
    epochIteration: number;
    /** `terminateEpoch()` was called and had not yet taken effect. */
    cutEpoch: boolean;
    /** The run had yet to fire COMPLETED. */
    unfinished: boolean;
    /** Batches drawn in the current pass over the data, and whether that was all of them. */
    passBatches: number;
    passSpent: boolean;
  };
};

/** A starting point written by hand, with either an epoch or an iteration. */
export type EngineStartingPoint = { maxEpochs: number | null; epochLength: number | null } & (
  { epoch: number; iteration?: undefined } | { iteration: number; epoch?: undefined }
);

type Parsed = Pick<EngineStateDict, 'iteration' | 'maxEpochs' | 'epochLength' | 'position'> & Partial<EngineStateDict>;

export function saveState({ state, progress, requests, feed, handlers, userKeys }: LoopContext): EngineStateDict {
  const { iteration, maxEpochs, epochLength, seed } = state;
  const user = Object.fromEntries(userKeys.map((key) => [key, Reflect.get(state, key)]));
  const epochsCompleted = state.epoch - Number(progress.epochOpen);
  const unfinished = progress.unfinished || epochsCompleted < (maxEpochs ?? 0);
  return {
    iteration,
    maxEpochs,
    epochLength,
    seed,
    metrics: copyPlain(state.metrics, 'state.metrics'),
    user: copyPlain(user, 'state'),
    eventCounts: handlers.tallies(),
    position: {
      epochsCompleted,
      epochIteration: progress.iterationsBegun,
      cutEpoch: progress.cutOnResume || (progress.epochOpen && requests.terminateEpoch),
      unfinished,
      passBatches: feed.passBatches,
      passSpent: feed.isSpent,
    },
  };
}

/** Validates and copies a state dict, and fills in the position of one written by hand. */
export function parseStateDict(dict: EngineStateDict | EngineStartingPoint): Parsed {
  checkRecord('An engine state dict', dict);
  const { epoch, ...saved } = copyPlain(dict, 'the state dict') as Parsed & { epoch?: number };
  const { maxEpochs, epochLength } = saved;
  if (maxEpochs !== null && maxEpochs !== Infinity) checkInteger("The state dict's maxEpochs", maxEpochs, 1);
  if (epochLength !== null) checkInteger("The state dict's epochLength", epochLength, 1);
  if ((epoch === undefined) === (saved.iteration === undefined)) {
    throw new RangeError('An engine state dict must have either epoch or iteration, and not both.');
  }
  if (epoch !== undefined) {
    checkInteger("The state dict's epoch", epoch, 0);
    if (epochLength === null) throw new RangeError('A state dict with an epoch needs an epochLength too.');
    saved.iteration = epoch * epochLength;
  }
  checkInteger("The state dict's iteration", saved.iteration, 0);

  saved.position ??= {
    epochsCompleted: Math.floor(saved.iteration / (epochLength ?? Infinity)),
    epochIteration: saved.iteration % (epochLength ?? Infinity),
    cutEpoch: false,
    unfinished: false,
    passBatches: 0,
    passSpent: false,
  };
  for (const key of ['epochsCompleted', 'epochIteration', 'passBatches'] as const) {
    checkInteger(`The state dict's position.${key}`, saved.position[key], 0);
  }
  for (const key of ['metrics', 'user', 'eventCounts'] as const)
    if (saved[key] !== undefined) checkRecord(`The state dict's ${key}`, saved[key]);
  for (const [name, counts] of Object.entries(saved.eventCounts ?? {})) {
    if (!Array.isArray(counts)) throw new TypeError(`The state dict's eventCounts.${name} must be an array.`);
    for (const count of counts) checkInteger(`The state dict's count of ${name}`, count, 0);
  }
  return saved;
}

export function restoreState({ state, progress, feed, handlers, userKeys }: LoopContext, saved: Parsed): void {
  const { iteration, maxEpochs, epochLength, position, metrics = state.metrics, seed = state.seed, user } = saved;
  const { epochsCompleted: epoch, epochIteration } = position;
  Object.assign(state, { iteration, epoch, epochIteration, maxEpochs, epochLength, metrics, seed });
  for (const key of userKeys) {
    if (user && Object.hasOwn(user, key)) Reflect.set(state, key, user[key]);
  }
  progress.origin = 'loaded';
  progress.epochOpen = false;
  progress.iterationsBegun = epochIteration;
  progress.cutOnResume = position.cutEpoch;
  progress.unfinished = position.unfinished;
  feed.restore(position.passBatches, position.passSpent, epochIteration > 0);
  if (saved.eventCounts) handlers.loadTallies(saved.eventCounts);
}

function checkRecord(name: string, value: unknown): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new TypeError(`${name} must be an object, but is ${show(value)}.`);
  }
}
