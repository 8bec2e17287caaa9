import { allocate, sameShape, sizeOf, type Elements, type Type } from '@x/graph';
import { DataType } from '../format/index.ts';
import type { Port, Ports, Provider, Session } from './provider.ts';

// ONNX Runtime's public API is asynchronous, and copies every tensor in and out. The module beneath it is neither, but
// it is private, which is why the version is pinned.

type Call = (...args: (number | boolean)[]) => number;
type Calls = Record<
  | `_Ort${'Init' | 'GetLastError' | 'Run' | 'AddSessionConfigEntry'}`
  | `_Ort${'Create' | 'Release'}${'Session' | 'SessionOptions' | 'Tensor'}`
  | '_malloc'
  | '_free',
  Call
>;

interface WasmModule extends Calls {
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
}

interface Held {
  type: Type;
  address: number;
  tensor: number;
}

const FATAL_ONLY = 4;
const IN_CPU_MEMORY = 1;
/** SIMD loads are quickest from such addresses. */
const ALIGNMENT = 64;

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
const byteSize = ({ dtype, shape }: Type): number => sizeOf(shape) * (dtype === 'bool' ? 1 : 4);
const aligned = (address: number): number => Math.ceil(address / ALIGNMENT) * ALIGNMENT;

/** ONNX Runtime in WebAssembly, the same in Node and in a browser. */
class WasmProvider implements Provider<Held> {
  readonly target = 'cpu';
  readonly isAsync = false;
  readonly #wasm: WasmModule;

  constructor(wasm: WasmModule, threads: number) {
    this.#wasm = wasm;
    if (wasm._OrtInit(threads, FATAL_ONLY) !== 0) throw this.#lastError();
  }

  hold(type: Type, elements?: Elements): Held {
    const address = this.#reserve(byteSize(type) + ALIGNMENT);
    if (elements) this.#heap.set(bytesOf(elements), aligned(address));
    return { type, address, tensor: this.#tensorAt(address, type) };
  }

  read({ type, address }: Held): Elements {
    const elements = allocate(type);
    bytesOf(elements).set(this.#heap.subarray(aligned(address), aligned(address) + elements.byteLength));
    return elements;
  }

  free({ address, tensor }: Held): void {
    this.#wasm._OrtReleaseTensor(tensor);
    this.#wasm._free(address);
  }

  open(model: Uint8Array, ports: Ports): Session<Held> {
    const wasm = this.#wasm;
    // No optimizations, as some would lose NaN; no arena and no pattern, as each session would keep memory of its own.
    const [bytes, options] = [
      this.#copy(model),
      wasm._OrtCreateSessionOptions(0, false, false, 0, false, 0, 0, FATAL_ONLY, 0, 0),
    ];
    const session = wasm._OrtCreateSession(bytes, model.length, options);
    wasm._OrtReleaseSessionOptions(options);
    wasm._free(bytes);
    if (!session) throw this.#lastError();

    const textOf = ({ name }: Port): number => this.#copy(new TextEncoder().encode(`${name}\0`));
    const [feeds, fetches] = [
      [...ports.inputs, ...ports.state].map(textOf),
      [...ports.outputs, ...ports.updates].map(textOf),
    ];
    return {
      run: (given, state, spare) => {
        const passing: Held[] = [];
        let lists = 0;
        try {
          ports.inputs.forEach((port, index) => passing.push(this.hold(port, given[index])));
          for (const port of ports.outputs) passing.push(this.hold(port));
          const [inputs, outputs] = [passing.slice(0, given.length), passing.slice(given.length)];
          const updates = ports.updates.map((_, index) => spare(index));
          const shaped = updates.map((held, index) => {
            const type = ports.updates[index]!;
            if (sameShape(held.type.shape, type.shape)) return held;
            // A view, which owns no memory.
            passing.push({ type, address: 0, tensor: this.#tensorAt(held.address, type) });
            return passing.at(-1)!;
          });
          const tensors = [...inputs, ...state, ...outputs, ...shaped].map(({ tensor }) => tensor);
          lists = this.#copy(Uint32Array.from([...feeds, ...fetches, ...tensors]));
          const [fetchNames, feedTensors] = [lists + 4 * feeds.length, lists + 4 * tensors.length];
          if (
            wasm._OrtRun(
              session,
              lists,
              feedTensors,
              feeds.length,
              fetchNames,
              fetches.length,
              feedTensors + 4 * feeds.length,
              0,
            )
          )
            throw this.#lastError();
          return { outputs: outputs.map((output) => this.read(output)), updates };
        } finally {
          wasm._free(lists);
          for (const held of passing) this.free(held);
        }
      },
      close() {
        wasm._OrtReleaseSession(session);
        for (const text of [...feeds, ...fetches]) wasm._free(text);
      },
    };
  }

  /** The module renews its view after the memory has grown, but only when it is called. Any thread may grow it. */
  get #heap(): Uint8Array {
    this.#wasm.UTF8ToString(1);
    return this.#wasm.HEAPU8;
  }

  #tensorAt(address: number, type: Type): number {
    const [{ dtype, shape }, dims] = [type, this.#copy(Uint32Array.from(type.shape))];
    const tensor = this.#wasm._OrtCreateTensor(
      DataType[dtype],
      aligned(address),
      byteSize(type),
      dims,
      shape.length,
      IN_CPU_MEMORY,
    );
    this.#wasm._free(dims);
    if (!tensor) throw this.#lastError();
    return tensor;
  }

  #reserve(size: number): number {
    const address = size < 2 ** 32 ? this.#wasm._malloc(size + 1) >>> 0 : 0;
    if (!address) throw new RangeError('WebAssembly has run out of its 4 GB of memory. Use a smaller batch or model.');
    return address;
  }

  #copy(view: ArrayBufferView): number {
    const address = this.#reserve(view.byteLength);
    this.#heap.set(bytesOf(view), address);
    return address;
  }

  #lastError(): Error {
    const place = this.#reserve(8);
    this.#wasm._OrtGetLastError(place, place + 4);
    const message = this.#wasm.UTF8ToString(new DataView(this.#heap.buffer).getUint32(place + 4, true));
    this.#wasm._free(place);
    const hint = message.includes('bad_alloc') ? ' WebAssembly has 4 GB of memory. Use a smaller batch or model.' : '';
    return new Error(`ONNX Runtime failed: ${message}${hint}`);
  }
}

/** `script` is the address of the module's JavaScript, which finds the binary beside it unless that is given. */
export async function loadWasm(script: string, threads: number, wasmBinary?: ArrayBuffer): Promise<Provider> {
  const loaded = (await import(/* @vite-ignore */ /* webpackIgnore: true */ script)) as {
    default(options: object): Promise<WasmModule>;
  };
  return new WasmProvider(await loaded.default({ numThreads: threads, wasmBinary }), threads);
}
