import type { DType, Elements, Type } from '@x/graph';
import type * as Runtime from 'onnxruntime-web/webgpu';
import type { InferenceSession, Tensor } from 'onnxruntime-web/webgpu';
import { copyModel } from '../running/copy-model.ts';
import { byName, type Ports, type Provider, type Session } from '../running/provider.ts';

/** It is an optional dependency, so `openWebGpu` is handed it. */
let runtime: typeof Runtime;

const tensorOf = ({ dtype, shape }: Type, elements: Elements): Tensor =>
  new runtime.Tensor(dtype as 'float32', elements as Float32Array, shape);

/** ONNX Runtime's WebGPU provider, in a browser, which cannot wait for the device. State stays in the device's buffers. */
class WebGpuProvider implements Provider<Tensor, true> {
  readonly target = 'webgpu';
  readonly isAsync = true;
  readonly #fallsBack: boolean;
  readonly #copiers = new Map<string, InferenceSession>();

  constructor(fallsBack: boolean) {
    this.#fallsBack = fallsBack;
  }

  hold(type: Type, elements: Elements): Promise<Tensor> {
    return this.#copy(tensorOf(type, elements), 'gpu-buffer');
  }

  /** A tensor's own `getData` would take it off the device. */
  async read(held: Tensor): Promise<Elements> {
    return (await this.#copy(held, 'cpu')).data as Elements;
  }

  free(held: Tensor): void {
    held.dispose();
  }

  async open(model: Uint8Array, ports: Ports): Promise<Session<Tensor, true>> {
    const locations = [...ports.outputs.map(() => 'cpu' as const), ...ports.updates.map(() => 'gpu-buffer' as const)];
    const session = await create(model, byName([...ports.outputs, ...ports.updates], locations), this.#fallsBack);
    return {
      async run(inputs, state) {
        const tensors = ports.inputs.map((port, index) => tensorOf(port, inputs[index]!));
        const results = await session.run(byName([...ports.inputs, ...ports.state], [...tensors, ...state]));
        return {
          outputs: ports.outputs.map(({ name }) => results[name]!.data as Elements),
          updates: ports.updates.map(({ name }) => results[name]!),
        };
      },
      close: () => void session.release(),
    };
  }

  async #copy(x: Tensor, location: 'cpu' | 'gpu-buffer'): Promise<Tensor> {
    const key = `${x.type} ${location}`;
    if (!this.#copiers.has(key))
      this.#copiers.set(key, await create(copyModel(x.type as DType), { y: location }, true));
    return (await this.#copiers.get(key)!.run({ x })).y!;
  }
}

const create = (
  model: Uint8Array,
  outputs: Record<string, 'cpu' | 'gpu-buffer'>,
  fallsBack: boolean,
): Promise<InferenceSession> =>
  runtime.InferenceSession.create(model, {
    executionProviders: ['webgpu'],
    graphOptimizationLevel: 'disabled',
    logSeverityLevel: 4,
    preferredOutputLocation: outputs,
    extra: { session: { disable_cpu_ep_fallback: fallsBack ? '0' : '1' } },
  });

/** It rejects if there is no adapter. */
export async function openWebGpu(
  loaded: typeof Runtime,
  wasmBinary: ArrayBuffer,
  fallsBack: boolean,
): Promise<Provider<unknown, true>> {
  const { env } = (runtime = loaded);
  Object.assign(env.wasm, { wasmBinary, numThreads: 1 });
  env.webgpu.powerPreference = 'high-performance';
  const provider = new WebGpuProvider(fallsBack);
  provider.free(await provider.hold({ dtype: 'float32', shape: [1] }, Float32Array.of(0)));
  return provider;
}
