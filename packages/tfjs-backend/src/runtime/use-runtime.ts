import * as tfjs from '@tensorflow/tfjs';
import { connect } from '@x/distributed';
import { warnOfOptionNames } from '@x/options';
import { startNative } from '#platform/runtime/start-native';
import { setSeed } from '../random/stream.ts';
import { patchTfjs } from './patch-tfjs.ts';
import type { NativeSettings } from './start-native.ts';

const DEVICES = ['auto', 'gpu', 'cpu', 'js'] as const;

export interface RuntimeOptions {
  /** `cpu` and `gpu` are native TensorFlow, `js` is plain JavaScript, and `auto`, the default, is the best that works. */
  device?: (typeof DEVICES)[number];
  /** Fixes initial weights, dropout and all other random ops. Default 0. */
  seed?: number;
  /** How many threads TensorFlow computes with. Default: this rank's share of the cores; of two, each op gets one. */
  threads?: number;
  /** Takes the line that says what `auto` chose. Default `console.error`. */
  log?: (message: string) => void;
}

export interface Runtime {
  /** TensorFlow.js, with its faults repaired. */
  tf: typeof tfjs;
  /** tfjs's name for the backend: `tensorflow` is native, `cpu` is JavaScript. */
  backend: 'tensorflow' | 'cpu';
  device: 'gpu' | 'cpu' | 'js';
  seed: number;
  threads: number;
  /** The version of libtensorflow, or of tfjs on the JavaScript backend. */
  version: string;
}

let current: Runtime | undefined;

/** Starts TensorFlow.js. Call it before you build a model. Calling it again switches backend or starts a new seed. */
export async function useRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  warnOfOptionNames('useRuntime', options, ['device', 'executor', 'seed', 'threads', 'log']);
  const { device = 'auto', seed = 0, threads, log = (message) => console.error(message) } = options;
  if (!DEVICES.includes(device)) throw new RangeError(`device must be one of ${DEVICES.join(', ')}, not ${device}.`);
  if (!Number.isSafeInteger(seed)) throw new RangeError(`seed must be an integer, not ${seed}.`);
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new RangeError(`threads must be a positive integer, not ${threads}.`);
  }
  const { rank } = connect();
  const tf = patchTfjs();

  let native: NativeSettings | undefined;
  let problem = '';
  try {
    if (device !== 'js') native = await startNative(device, threads);
  } catch (error) {
    // Only a missing addon is a reason to fall back; a setting that cannot be met is the caller's to mend.
    if (device !== 'auto' || tfjs.findBackendFactory('tensorflow')) throw error;
    problem = (error as Error).message;
  }
  if (!native) await startJavaScript();

  setSeed(seed);
  current = native
    ? { tf, seed, backend: 'tensorflow', ...native }
    : { tf, seed, backend: 'cpu', device: 'js', threads: 1, version: tfjs.version_core };
  if (device === 'auto' && rank === 0) log(describe(current, problem));
  return current;
}

/** The runtime that `useRuntime` last started. */
export function getRuntime(): Runtime {
  if (!current) throw new Error('TensorFlow has not been started. Call `await useRuntime()` before you build a model.');
  return current;
}

async function startJavaScript(): Promise<void> {
  await tfjs.setBackend('cpu');
  // Or it prints a banner of its own about the native addon.
  Object.assign(tfjs.backend(), { firstUse: false });
}

function describe({ device, version, threads }: Runtime, problem: string): string {
  if (device === 'js') return `Using the JavaScript backend, which is far slower. ${problem}`;
  const where = device === 'gpu' ? 'the GPU' : `the CPU, ${threads} thread${threads > 1 ? 's' : ''}`;
  return `Using native TensorFlow ${version} on ${where}.`;
}
