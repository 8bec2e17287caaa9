import { allocate, sizeOf, type Elements, type Type } from '@x/graph';
import { DataType } from '../format/index.ts';
import type { Port, Ports, Provider, Session } from '../running/provider.ts';
import type { CApi } from './c-api.ts';

/** A model with fewer elements than this going in and out has nothing to share among threads. */
const MIN_SIZE_FOR_THREADS = 2 ** 15;
/** How long an idle thread waits awake. The default is far longer, and doubles a step's time on a busy machine. */
const SPIN_MICROSECONDS = 200;
const FATAL_ONLY = 4;
const [ARENA, DEFAULT_MEMORY] = [1, 0];

/**
 * ONNX Runtime's CPU provider, in Node. It reads and writes JavaScript's arrays in place, through the C API:
 * onnxruntime-node's own `run` copies every output, and so all the weights on every step.
 */
export class CpuProvider implements Provider<Elements> {
  readonly target = 'cpu';
  readonly isAsync = false;
  readonly #api: CApi;
  readonly #threads: number;
  readonly #environment: number;
  readonly #memory: number;

  constructor(api: CApi, threads: number) {
    this.#api = api;
    this.#threads = threads;
    // A process has one environment. onnxruntime-node has made it, and ends it in time for the exit.
    this.#environment = api.create(api.CreateEnv, FATAL_ONLY, '@x/train');
    api.release.Env(this.#environment);
    api.DisableTelemetryEvents(this.#environment);
    // There may be hundreds of sessions, so they share one arena.
    this.#memory = api.create(api.CreateCpuMemoryInfo, ARENA, DEFAULT_MEMORY);
    api.CreateAndRegisterAllocator(this.#environment, this.#memory, 0);
  }

  hold = (_: Type, elements: Elements): Elements => elements;
  read = (held: Elements): Elements => held.slice();
  free(): void {}

  open(model: Uint8Array, ports: Ports): Session<Elements> {
    const api = this.#api;
    const all = [...ports.inputs, ...ports.state, ...ports.outputs, ...ports.updates];
    const fed = ports.inputs.length + ports.state.length;
    const session = this.#createSession(model, all);
    const shapes = all.map(({ shape }) => BigInt64Array.from(shape, BigInt));
    const texts = all.map(({ name }) => Buffer.from(`${name}\0`));
    const values = new BigUint64Array(all.length);

    return {
      run: (inputs, state, spare) => {
        const outputs = ports.outputs.map(allocate);
        const updates = ports.updates.map((_, index) => spare(index));
        const names = BigUint64Array.from(texts, api.addressOf);
        try {
          [...inputs, ...state, ...outputs, ...updates].forEach((elements, index) => {
            values[index] = this.#wrap(elements, all[index]!, shapes[index]!);
          });
          api.Run(session, 0, names, values, fed, names.subarray(fed), all.length - fed, values.subarray(fed));
        } finally {
          for (const value of values) api.release.Value(Number(value));
          values.fill(0n);
        }
        return { outputs, updates };
      },
      close: () => api.release.Session(session),
    };
  }

  #wrap(elements: Elements, { dtype }: Type, shape: BigInt64Array): bigint {
    const api = this.#api;
    // V8 keeps a small typed array on its moving heap until someone asks for its buffer.
    void elements.buffer;
    const args = [this.#memory, elements, elements.byteLength, shape, shape.length, DataType[dtype]];
    return BigInt(api.create(api.CreateTensorWithDataAsOrtValue, ...args));
  }

  #createSession(model: Uint8Array, ports: Port[]): number {
    const api = this.#api;
    const size = ports.reduce((sum, { shape }) => sum + sizeOf(shape), 0);
    const options = api.create(api.CreateSessionOptions);
    try {
      api.SetSessionLogSeverityLevel(options, FATAL_ONLY);
      // Some optimizations would lose NaN.
      api.SetSessionGraphOptimizationLevel(options, 0);
      api.SetIntraOpNumThreads(options, size < MIN_SIZE_FOR_THREADS ? 1 : this.#threads);
      api.DisableMemPattern(options);
      api.AddSessionConfigEntry(options, 'session.use_env_allocators', '1');
      // Each session has threads of its own, which must rest when it does.
      api.AddSessionConfigEntry(options, 'session.force_spinning_stop', '1');
      api.AddSessionConfigEntry(options, 'session.intra_op.spin_duration_us', String(SPIN_MICROSECONDS));
      return api.create(api.CreateSessionFromArray, this.#environment, model, model.length, options);
    } finally {
      api.release.SessionOptions(options);
    }
  }
}
