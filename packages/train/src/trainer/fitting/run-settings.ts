import { LrScheduler, ReduceLROnPlateau, type Schedule } from '@x/lr-handler';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';
import type { Frozen } from './frozen-weights.ts';
import type { Steering } from './steering.ts';

/** What the program asked for, kept in a checkpoint so that a resume can tell what has been changed since. */
export interface RunSettings {
  /** By the optimizer's name. `course` is some of its schedule's values. */
  optimizers: Record<string, { rates: number[]; kind: string; course: string }>;
  /** Options and the layers' configuration, as text. */
  others: Record<string, string>;
  frozen?: Frozen;
}

const PROBED_STEPS = [0, 1, 2, 3, 5, 8, 13, 21, 50, 100, 300, 1000, 3000, 10_000, 100_000, 1_000_000];
/** What differs between two builds of one model, or matters only before the first step. */
const NOT_SETTINGS = /^(name|seed|layers|inboundNodes|inputLayers|outputLayers)$|Initializer$/;

export function describeOptimizers(all: readonly Steering[]): RunSettings['optimizers'] {
  const describe = ({ configured, schedule, scheduler }: Steering): RunSettings['optimizers'][string] => {
    const kind = scheduler instanceof ReduceLROnPlateau ? 'plateau' : schedule ? 'a schedule' : 'no schedule';
    return { rates: configured, kind, course: schedule ? PROBED_STEPS.map((at) => probe(schedule, at)).join() : '' };
  };
  return Object.fromEntries(all.map((steering) => [steering.name, describe(steering)]));
}

function probe(schedule: Schedule, step: number): string {
  try {
    return schedule(step, 1).toPrecision(9);
  } catch {
    // It need only be defined for the steps of the run.
    return '';
  }
}

export function describeOthers(options: AnyTrainerOptions, all: readonly Steering[]): RunSettings['others'] {
  const { accumulate = 1, clipNorm, clipValue, ema, schedule, plateau } = options;
  const { monitor: _monitor, ...plateauOptions } = plateau ?? {};
  const settings: Record<string, unknown> = { accumulate, clipNorm, clipValue, "ema's decay": ema?.decay };
  settings.scheduleBy = schedule && [...new Set(all.flatMap((each) => (each.schedule ? each.unit : [])))].join(' and ');
  for (const [key, value] of Object.entries(plateauOptions)) settings[`plateau's ${key}`] = value;
  for (const { name, optimizer } of all) {
    const decays = (optimizer as { paramGroups?: { weightDecay?: number }[] }).paramGroups?.map((g) => g.weightDecay);
    settings[`the weightDecay${name && ` of ${name}`}`] = decays?.join(', ');
  }
  describeLayers(options.model, '', settings);
  const given = Object.entries(settings).filter(([, value]) => value != null);
  const withoutNames = (key: string, value: unknown): unknown => (NOT_SETTINGS.test(key) ? undefined : value);
  const toText = (value: unknown): string =>
    Object(value) === value ? JSON.stringify(value, withoutNames) : `${value}`;
  return Object.fromEntries(given.map(([key, value]) => [key, attempt(() => toText(value)) ?? '']));
}

/** Layers go by their place, since the names that TensorFlow.js makes up depend on what else was built. */
function describeLayers(weights: unknown, place: string, settings: Record<string, unknown>): void {
  const layer = weights as { layers?: unknown[]; getConfig?(): object; getClassName?(): string; variables?: unknown };
  if (typeof layer.getConfig === 'function' && !Array.isArray(layer.layers)) {
    const config = { class: attempt(() => layer.getClassName!()), ...attempt(() => layer.getConfig!()) };
    for (const [key, value] of Object.entries(config)) {
      if (!NOT_SETTINGS.test(key)) settings[`the ${key} of layer ${place || 0}`] = value;
    }
  } else if (!('dataSync' in layer)) {
    const parts = layer.getConfig ? layer.layers : 'forward' in layer ? layer.variables : layer;
    for (const [key, part] of Object.entries(parts as object)) {
      if (Object(part) === part) describeLayers(part, place ? `${place}.${key}` : key, settings);
    }
  }
}

/** A layer of the user's need not be able to describe itself. */
function attempt<Value>(get: () => Value): Value | undefined {
  try {
    return get();
  } catch {
    return undefined;
  }
}

export function changesOf(before: RunSettings['others'], now: RunSettings['others']): string[] {
  return Object.keys({ ...before, ...now })
    .filter((name) => before[name] !== now[name])
    .map((name) => `${name} was ${before[name] ?? 'not set'} and is ${now[name] ?? 'not set'}`);
}

/**
 * After a resume has put the saved rates back, puts in force those that the program has changed, and says which.
 * `position` is where the schedule stands, if the saved count does not tell.
 */
export function applyChangedRates(
  steering: Steering,
  before: RunSettings['optimizers'][string] | undefined,
  position: { count: number; mustRecount: boolean },
): string[] {
  const { name, rates, configured, scheduler, saved } = steering;
  const now = describeOptimizers([steering])[name]!;
  const savedSchedule = saved && 'baseLrs' in saved ? saved : undefined;
  const savedRates = before?.rates ?? savedSchedule?.baseLrs;
  const savedKind = before?.kind ?? (savedSchedule ? 'a schedule' : saved ? 'plateau' : 'no schedule');
  const isRateNew = savedRates !== undefined && String(savedRates) !== String(configured);
  const isKindNew = savedKind !== now.kind;

  if (scheduler instanceof LrScheduler) {
    const step = savedSchedule && !position.mustRecount ? savedSchedule.step : position.count;
    scheduler.loadStateDict({ step, baseLrs: savedSchedule && !isRateNew ? savedSchedule.baseLrs : configured });
  } else if (isRateNew || isKindNew) {
    // The reductions that a plateau has made so far stand.
    const shares = rates.get().map((rate, group) => (scheduler && !isKindNew ? rate / savedRates![group]! : 1));
    rates.set(configured.map((rate, group) => rate * (Number.isFinite(shares[group]) ? shares[group]! : 1)));
  }

  const of = name && ` of ${name}`;
  const changes = isRateNew
    ? [`the learning rate${of} was ${savedRates.join(', ')} and is ${configured.join(', ')}`]
    : [];
  if (isKindNew) changes.push(`the optimizer${of} had ${savedKind} and has ${now.kind}`);
  else if (before && before.course !== now.course) changes.push(`the schedule${of} is another`);
  if (changes.length > 0 && scheduler) changes.push(`so the rate${of} is now ${rates.get().join(', ')}`);
  return changes;
}
