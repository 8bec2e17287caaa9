import type { Elements, Type } from '@x/graph';
import { copyModel } from '../running/copy-model.ts';
import { byName, type Ports, type Provider, type Session } from '../running/provider.ts';
import { openSession, type Binding, type NodeSession, type NodeTensor } from './binding.ts';

const tensorOf = ({ dtype, shape }: Type, data: Elements): NodeTensor => ({
  type: dtype,
  dims: shape,
  data,
  location: 'cpu',
});

function feedsOf(ports: Ports, inputs: Elements[], state: NodeTensor[]): Record<string, NodeTensor> {
  const tensors = ports.inputs.map((port, index) => tensorOf(port, inputs[index]!));
  return byName([...ports.inputs, ...ports.state], [...tensors, ...state]);
}

/** ONNX Runtime's WebGPU provider, in Node. State stays in the device's buffers. */
export class WebGpuProvider implements Provider<NodeTensor> {
  readonly target = 'webgpu';
  readonly isAsync = false;
  readonly #binding: Binding;
  readonly #options: object;
  readonly #copiers = new Map<string, NodeSession>();

  /** It throws if there is no adapter. Unless `fallsBack`, it refuses a model with a node that needs the CPU. */
  constructor(binding: Binding, fallsBack = true) {
    this.#binding = binding;
    this.#options = {
      executionProviders: [{ name: 'webgpu' }],
      graphOptimizationLevel: 'disabled',
      intraOpNumThreads: 1,
      extra: { session: { disable_cpu_ep_fallback: fallsBack ? '0' : '1' } },
    };
    this.free(this.hold({ dtype: 'float32', shape: [1] }, Float32Array.of(0)));
  }

  hold(type: Type, elements: Elements): NodeTensor {
    return this.#copy(tensorOf(type, elements), 'gpu-buffer');
  }

  /** A tensor's own `getData` ends the process. */
  read(held: NodeTensor): Elements {
    return this.#copy(held, 'cpu').data;
  }

  free(held: NodeTensor): void {
    held.dispose!();
  }

  open(model: Uint8Array, ports: Ports): Session<NodeTensor> {
    const fetched = [...ports.outputs, ...ports.updates];
    const locations = fetched.map((_, index) => (index < ports.outputs.length ? 'cpu' : 'gpu-buffer'));
    const session = openSession(this.#binding, model, {
      ...this.#options,
      preferredOutputLocation: byName(fetched, locations),
    });
    const fetches = byName(
      fetched,
      fetched.map(() => null),
    );
    return {
      run(inputs, state) {
        const results = session.run(feedsOf(ports, inputs, state), fetches, {});
        return {
          outputs: ports.outputs.map(({ name }) => results[name]!.data),
          updates: ports.updates.map(({ name }) => results[name]!),
        };
      },
      close: () => session.dispose(),
    };
  }

  #copy(x: NodeTensor, location: string): NodeTensor {
    const key = `${x.type} ${location}`;
    if (!this.#copiers.has(key)) {
      const options = { ...this.#options, extra: {}, preferredOutputLocation: { y: location } };
      this.#copiers.set(key, openSession(this.#binding, copyModel(x.type as Type['dtype']), options));
    }
    return this.#copiers.get(key)!.run({ x }, { y: null }, {}).y!;
  }
}
