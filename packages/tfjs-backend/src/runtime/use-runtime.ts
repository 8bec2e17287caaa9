import { connect } from '@x/distributed';
import { checkOptionNames } from '@x/options';
import type { PatchedTfjs } from '@x/tfjs-patches';
import { environmentVariable } from '#platform/runtime/host';
import { setSeed } from '../random/stream.ts';
import { chooseExecutor } from './choose-executor.ts';
import { patchTfjs } from './patch-tfjs.ts';
import { DEVICES, EXECUTORS, PRECISIONS, type Placement } from './placement.ts';

/** The options of `useRuntime`. */
export interface RuntimeOptions {
  /** `cpu` and `gpu` compile steps, and `js` is plain JavaScript. The default, `auto`, takes the CPU and logs that. */
  device?: (typeof DEVICES)[number];
  /**
   * The executor that runs compiled steps. Default: the environment variable `X_TRAIN_EXECUTOR`, or else `auto`. `auto`
   * means `cpu`, or on a GPU `xla` if that is installed and `onnx` if not.
   */
  executor?: (typeof EXECUTORS)[number];
  /** `bfloat16` speeds up compiled matrix products and convolutions by rounding their inputs. Default `float32`. */
  precision?: (typeof PRECISIONS)[number];
  /** Fixes initial weights, dropout and all other random ops. Default 0. */
  seed?: number;
  /** How many threads compute one op. The default follows from this rank's share of the cores. */
  threads?: number;
  /** This function is given the message that says which executor and device were chosen. Default `console.error`. */
  log?: (message: string) => void;
}

/** TensorFlow.js, and where it and the compiled steps run. */
export interface Runtime extends Placement {
  /** TensorFlow.js, with its faults repaired. */
  tf: PatchedTfjs;
  seed: number;
}

let current: Runtime | undefined;

/** Starts TensorFlow.js. Call it before you build a model. Calling it again switches executor or starts a new seed. */
export async function useRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  checkOptionNames('useRuntime', options, ['device', 'executor', 'precision', 'seed', 'threads', 'log']);
  const {
    device = 'auto',
    precision = 'float32',
    seed = 0,
    threads,
    log = (message) => console.error(message),
  } = options;
  const executor = options.executor ?? ((environmentVariable('X_TRAIN_EXECUTOR') ?? 'auto') as 'auto');
  if (!DEVICES.includes(device)) throw new RangeError(`device must be one of ${DEVICES.join(', ')}, not ${device}.`);
  if (!EXECUTORS.includes(executor)) {
    const source = options.executor === undefined ? 'X_TRAIN_EXECUTOR' : 'executor';
    throw new RangeError(`${source} must be one of ${EXECUTORS.join(', ')}, not ${executor}.`);
  }
  if (device === 'js' && (options.executor ?? 'auto') !== 'auto')
    throw new RangeError(`The device 'js' has no executor, so executor cannot be '${executor}'.`);
  if (!PRECISIONS.includes(precision))
    throw new RangeError(`precision must be one of ${PRECISIONS.join(', ')}, not ${precision}.`);
  if (!Number.isSafeInteger(seed)) throw new RangeError(`seed must be an integer, not ${seed}.`);
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new RangeError(`threads must be a positive integer, not ${threads}.`);
  }
  const { rank } = connect();
  const tf = patchTfjs();
  const { placement, line, isSurprising } = await chooseExecutor(executor, device, { threads, precision });
  setSeed(seed);
  if ((device === 'auto' || isSurprising) && rank === 0) log(line);
  return (current = { tf, seed, precision, ...placement });
}

/** The runtime that `useRuntime` last started. */
export function getRuntime(): Runtime {
  if (!current) throw new Error('TensorFlow has not been started. Call `await useRuntime()` before you build a model.');
  return current;
}
