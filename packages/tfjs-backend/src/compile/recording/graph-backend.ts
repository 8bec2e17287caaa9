import * as tf from '@tensorflow/tfjs';
import type { Elements, Type } from '@x/graph';
import type { Traced } from './trace.ts';

export const GRAPH_BACKEND = 'graph';

/** Takes the place of a tensor's data while a step is recorded. */
export class Placeholder {
  /**
   * The traced value that the tensor stands for. Strings have none, and it is cleared when the tensor gets real data.
   */
  value: Traced | undefined;
  /** The tensor's elements, which are known only if it was made from JavaScript values. */
  readonly elements: tf.backend_util.BackendValues | undefined;
  references = 0;

  constructor(value: Traced | undefined, elements?: tf.backend_util.BackendValues) {
    this.value = value;
    this.elements = elements;
  }
}

/** What the backend asks of the call that is being recorded. */
export interface Listener {
  /** The placeholders that some tensor still refers to. */
  readonly alive: Set<Placeholder>;
  feed(type: Type, elements: Elements): Traced;
  read(value: Traced): Elements;
}

/** A backend of tfjs whose tensors have a shape and no values. It stands in for the real one during a recording. */
class GraphBackend extends tf.KernelBackend {
  listener!: Listener;

  hold(value: Traced | undefined, elements?: tf.backend_util.BackendValues): Placeholder {
    const data = new Placeholder(value, elements);
    data.references = 1;
    this.listener.alive.add(data);
    return data;
  }

  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType): object {
    if (dtype === 'string') return this.hold(undefined, values);
    // The array is copied because the graph runs later, when the caller may have reused it.
    const elements = (values as Elements).slice();
    return this.hold(this.listener.feed({ dtype, shape }, elements), elements);
  }

  override readSync(data: Placeholder): tf.backend_util.BackendValues {
    if (!data.elements) return this.listener.read(data.value!);
    if (data.value?.node.isDynamic) this.listener.read(data.value);
    return data.elements.slice();
  }

  override async read(data: Placeholder): Promise<tf.backend_util.BackendValues> {
    return this.readSync(data);
  }

  override incRef(data: object): void {
    if (!isPlaceholder(data)) return tf.engine().state.tensorInfo.get(data)!.backend.incRef(data);
    if (data.references++ === 0) this.listener.alive.add(data);
  }

  override disposeData(data: Placeholder): boolean {
    if (--data.references !== 0) return false;
    this.listener.alive.delete(data);
    return true;
  }

  override refCount = (data: Placeholder): number => data.references;
  override numDataIds = (): number => this.listener.alive.size;
  override memory = (): { unreliable: boolean } => ({ unreliable: true });
  override floatPrecision = (): 32 => 32;
}

export const graphBackend = new GraphBackend();

export const isPlaceholder = (data: object): data is Placeholder =>
  data instanceof Placeholder && (data.value !== undefined || data.references > 0);

export interface Backend {
  backendName: string;
  backendInstance: tf.KernelBackend;
}

/**
 * Runs `body` on a backend by swapping the engine's fields, since `setBackend` is async and sets up every kernel again.
 */
export function onBackend<Result>(backend: Backend, body: () => Result): Result {
  const engine = tf.engine() as unknown as Backend;
  const { backendName, backendInstance } = engine;
  Object.assign(engine, backend);
  try {
    return body();
  } finally {
    Object.assign(engine, { backendName, backendInstance });
  }
}

/** Hands a placeholder to the real backend, with these elements, so that its tensors become ordinary ones. */
export function materialize(
  data: Placeholder,
  backend: tf.KernelBackend,
  elements: tf.backend_util.BackendValues,
): void {
  const info = tf.engine().state.tensorInfo.get(data)!;
  backend.move(data, elements, info.shape, info.dtype, data.references);
  if (info.dtype === 'complex64' && 'makeTensorInfo' in backend)
    keepInParts(backend as JavaScriptBackend, data, info.shape);
  info.backend = backend;
  Object.assign(data, { value: undefined, elements: undefined, references: 0 });
}

interface JavaScriptBackend extends tf.KernelBackend {
  data: tf.DataStorage<{ values: Float32Array }>;
  makeTensorInfo(shape: number[], dtype: 'float32', values: Float32Array): tf.TensorInfo;
}

/** The JavaScript backend holds complex data as two tensors. They are made lazily, as the elements may come later. */
function keepInParts(backend: JavaScriptBackend, dataId: object, shape: number[]): void {
  const entry = backend.data.get(dataId);
  let parts: object | undefined;
  function split(): object {
    const { real, imag } = tf.backend_util.splitRealAndImagArrays(entry.values);
    return {
      real: backend.makeTensorInfo(shape, 'float32', real),
      imag: backend.makeTensorInfo(shape, 'float32', imag),
    };
  }
  Object.defineProperty(entry, 'complexTensorInfos', { get: () => (parts ??= split()) });
}
