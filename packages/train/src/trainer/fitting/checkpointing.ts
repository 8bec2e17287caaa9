import { getWorldSize } from '@x/distributed';
import { Checkpoint, type Stateful } from '@x/handlers';
import { getRuntime } from '@x/tfjs-backend';
import { scoreEventOf } from '../common/trainer-events.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

export type Parts = Record<string, Stateful>;

/** The Trainer's own stateful parts, those that it has, and then the user's. */
export function joinParts(own: Record<string, Stateful | undefined>, { state = {} }: AnyTrainerOptions): Parts {
  const taken = Object.keys(state).find((name) => Object.hasOwn(own, name));
  if (taken) throw new TypeError(`The Trainer saves "${taken}" itself. Give state.${taken} another name.`);
  return { ...(Object.fromEntries(Object.entries(own).filter(([, part]) => part)) as Parts), ...state };
}

/** One part that also holds some others, each under its name. A saved state need not have those. */
export function withExtras(
  part: Stateful,
  extras: Record<string, Stateful | undefined>,
): Stateful<Record<string, unknown>> {
  const present = Object.entries(extras).filter((entry): entry is [string, Stateful] => entry[1] !== undefined);
  return {
    givesCopies: part.givesCopies,
    beforeStateDict: () => part.beforeStateDict?.(),
    stateDict: () => ({
      ...(part.stateDict() as object),
      ...Object.fromEntries(present.map(([name, extra]) => [name, structuredClone(extra.stateDict())])),
    }),
    checkStateDict: (state) => part.checkStateDict?.(state),
    loadStateDict(state) {
      part.loadStateDict(state);
      for (const [name, extra] of present) if (name in state) extra.loadStateDict(state[name]);
    },
  };
}

export function createCheckpoint(state: Parts, options: AnyTrainerOptions): Checkpoint | undefined {
  if (!options.checkpoint) return undefined;
  const { resume: _resume, omitFrozen: _omitFrozen, environment, ...settings } = options.checkpoint;
  const { device, threads, version, seed, executor, provider, kernels, precision } = getRuntime();
  const library =
    executor === 'cpu'
      ? { kernels: `${version} (${kernels})` }
      : executor === 'onnx'
        ? { onnxruntime: `${version} (${provider})` }
        : { [executor ?? 'tensorflow']: version };
  // Checkpoints that name no precision are in float32.
  const rounding = precision !== 'float32' && { precision };
  const compile = options.compile !== false;
  return new Checkpoint({
    background: true,
    ...settings,
    state,
    scoreEvent: scoreEventOf(settings.monitor),
    environment: { device, threads, ...library, ...rounding, seed, compile, worldSize: getWorldSize(), ...environment },
  });
}
